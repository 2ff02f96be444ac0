//! Fits extremely randomized trees (Geurts, Ernst and Wehenkel), each to its own draw of the examples.

use rayon::prelude::*;
use timeworn_core::random::Dice;
use timeworn_core::surface::{Forest, Kind, Odds, TreeNode};

/// The splits that are tried at each branch, and the fewest draws in a leaf.
const TRIES: usize = 32;
const MIN_LEAF: usize = 7;
/// A node is a leaf once one kind has this share of it.
const PURE: f32 = 0.97;

#[derive(Clone)]
pub struct Row {
    pub numbers: Vec<f32>,
    pub kind: Kind,
    pub weight: f32,
}

/// Each tree is fitted to so many draws from each set of rows.
pub fn fit(trees: u64, sets: &[(&[Row], usize)]) -> Forest {
    let tree = |number: u64| {
        let mut dice = Dice::new(number);
        let drawn: Vec<&Row> =
            sets.iter().flat_map(|&(rows, count)| draw(rows, count, &mut dice)).collect();
        let column = |evidence: usize| drawn.iter().map(|row| row.numbers[evidence]).collect();
        let (columns, kinds) = (
            (0..drawn[0].numbers.len()).map(column).collect(),
            drawn.iter().map(|row| row.kind).collect(),
        );
        let mut tree = Tree { columns, kinds, dice, nodes: Vec::new() };
        tree.grow((0..drawn.len()).collect());
        tree.nodes
    };
    Forest {
        width: sets[0].0[0].numbers.len(),
        trees: (0..trees).into_par_iter().map(tree).collect(),
    }
}

/// By weight, with replacement.
fn draw<'a>(examples: &'a [Row], count: usize, dice: &mut Dice) -> Vec<&'a Row> {
    let mut total = 0.0;
    let ends: Vec<f64> = (examples.iter())
        .map(|example| {
            total += f64::from(example.weight);
            total
        })
        .collect();
    let one = |_| {
        let at = f64::from(dice.roll()) * total;
        examples.get(ends.partition_point(|&end| end < at))
    };
    (0..count).filter_map(one).collect()
}

struct Tree {
    columns: Vec<Vec<f32>>,
    kinds: Vec<Kind>,
    dice: Dice,
    nodes: Vec<TreeNode>,
}

impl Tree {
    fn grow(&mut self, members: Vec<usize>) {
        let mut counts = Odds::default();
        members.iter().for_each(|&member| counts[self.kinds[member] as usize] += 1.0);
        let is_mixed = counts.iter().all(|&count| count < PURE * members.len() as f32);
        let Some((evidence, threshold)) =
            is_mixed.then(|| self.best_split(&members, &counts)).flatten()
        else {
            let mut kinds = Kind::ALL;
            kinds.sort_by(|&a, &b| counts[b as usize].total_cmp(&counts[a as usize]));
            let share = |kind: Kind| (255.0 * counts[kind as usize] / members.len() as f32) as u8;
            return self
                .nodes
                .push(TreeNode::Leaf(std::array::from_fn(|at| (kinds[at], share(kinds[at])))));
        };
        let (above, below) =
            members.into_iter().partition(|&member| self.columns[evidence][member] > threshold);
        let own = self.nodes.len();
        self.nodes.push(TreeNode::Branch { evidence: 0, threshold, above: 0 });
        self.grow(below);
        self.nodes[own] = TreeNode::Branch {
            evidence: evidence as u8,
            threshold,
            above: self.nodes.len() as u32,
        };
        self.grow(above);
    }

    /// Of some random ones, the split that leaves the least entropy.
    fn best_split(&mut self, members: &[usize], counts: &Odds) -> Option<(usize, f32)> {
        let mut best = (entropy(counts), None);
        for _ in 0..if members.len() >= 2 * MIN_LEAF { TRIES } else { 0 } {
            let evidence = (self.dice.roll() * self.columns.len() as f32) as usize;
            let column = &self.columns[evidence];
            // Even over the range, and not where the examples crowd: the trees then disagree about what
            // is unlike all of them, and it becomes unknown.
            let range = members.iter().fold([f32::MAX, f32::MIN], |[low, high], &member| {
                [low.min(column[member]), high.max(column[member])]
            });
            let threshold = self.dice.between(range);
            let mut above = Odds::default();
            for &member in members {
                above[self.kinds[member] as usize] += f32::from(column[member] > threshold);
            }
            let (count, below) = (
                above.iter().sum::<f32>() as usize,
                std::array::from_fn(|kind| counts[kind] - above[kind]),
            );
            let left = entropy(&above) + entropy(&below);
            if count.min(members.len() - count) >= MIN_LEAF && left < best.0 {
                best = (left, Some((evidence, threshold)));
            }
        }
        best.1
    }
}

/// Times the count.
fn entropy(counts: &Odds) -> f32 {
    let total: f32 = counts.iter().sum();
    counts.iter().filter(|&&count| count > 0.0).map(|count| count * (total / count).ln()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_a_rule_among_noise() {
        let mut dice = Dice::new(1);
        let mut example = |_| {
            let numbers: Vec<f32> = (0..40).map(|_| dice.roll()).collect();
            Row {
                kind: if numbers[7] > 0.4 { Kind::Brick } else { Kind::Wood },
                numbers,
                weight: 1.0,
            }
        };
        let (seen, unseen): (Vec<_>, Vec<_>) =
            ((0..500).map(&mut example).collect(), (0..100).map(&mut example).collect());
        let forest = fit(16, &[(&seen, 2000)]);
        let right = unseen
            .iter()
            .filter(|example| forest.odds(&example.numbers)[example.kind as usize] > 0.5);
        assert!(right.count() >= 92);
    }
}
