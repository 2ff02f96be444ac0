//! Buildings that are laid from a kit's pieces, each of which is baked and overgrown by itself.
//!
//! | Module | Job |
//! |---|---|
//! | `profile` | What a piece is, by its shape |
//! | `stack` | Which pieces make one building, and what each of them carries |
//! | `hosts` | Which pieces have vines of their own, and which can borrow another's |

mod hosts;
mod profile;
mod stack;
#[cfg(test)]
mod tests;

pub use hosts::{FLOAT_DISTANCE, Fit, Proposal, Role, Specimen, propose};
pub use profile::{PieceShape, Profile};
pub use stack::{Laid, Seat, buildings, seats};
