//! Items joined into connected groups.

use disjoint::DisjointSet;

/// Regions are numbered in the order of their first item.
pub struct Regions {
    pub count: usize,
    region: Vec<u32>,
}

impl Regions {
    pub fn new(items: usize, joins: impl IntoIterator<Item = (usize, usize)>) -> Regions {
        let mut sets = DisjointSet::with_len(items);
        for (a, b) in joins {
            sets.join(a, b);
        }
        Regions::of_sets(&sets)
    }

    pub fn of_sets(sets: &DisjointSet) -> Regions {
        let items = sets.len();
        let mut numbers = vec![None; items];
        let mut count = 0;
        let region = (0..items)
            .map(|item| {
                *numbers[sets.root_of(item)].get_or_insert_with(|| {
                    count += 1;
                    count as u32 - 1
                })
            })
            .collect();
        Regions { count, region }
    }

    pub fn of(&self, item: usize) -> usize {
        self.region[item] as usize
    }

    /// Each region's items, in order.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        for (item, &region) in self.region.iter().enumerate() {
            members[region as usize].push(item);
        }
        members
    }
}
