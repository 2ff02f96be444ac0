//! The supports, the other way round.

use super::supports::Supports;
use crate::parts::Part;

pub struct Bonds {
    /// For each part, where those that it holds start in the next.
    starts: Vec<u32>,
    held: Vec<u32>,
    /// For each part, its place after all of its supports.
    pub ranks: Vec<u32>,
    pub protected: Vec<u32>,
}

impl Bonds {
    pub fn new(parts: &[Part], Supports { of: supports, sequence, .. }: &Supports) -> Bonds {
        let count = parts.len();
        let mut starts = vec![0u32; count + 1];
        supports.iter().flatten().for_each(|own| starts[own.part as usize] += 1);
        (0..count).for_each(|part| starts[part + 1] += starts[part]);
        let mut held = vec![0; starts[count] as usize];
        for (part, all) in (0..).zip(supports) {
            for own in all {
                starts[own.part as usize] -= 1;
                held[starts[own.part as usize] as usize] = part;
            }
        }
        let protected = (0..).zip(parts).filter(|own| own.1.is_protected).map(|own| own.0);
        let mut ranks = vec![0; count];
        (0..).zip(sequence).for_each(|(rank, &part)| ranks[part as usize] = rank);
        Bonds { starts, held, ranks, protected: protected.collect() }
    }

    pub fn held_by(&self, part: usize) -> impl Iterator<Item = usize> {
        let own = self.starts[part] as usize..self.starts[part + 1] as usize;
        self.held[own].iter().map(|&other| other as usize)
    }
}
