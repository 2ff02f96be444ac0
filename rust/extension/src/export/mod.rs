//! Writes buildings to files that need no Timeworn.

pub mod plain;
