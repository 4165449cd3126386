//! Walks over a graph given by its successors.

pub fn reachable(nodes: usize, start: usize, successors: impl Fn(usize) -> Vec<usize>) -> Vec<bool> {
    let mut reached = vec![false; nodes];
    let mut open = vec![start];
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            open.extend(successors(node));
        }
    }
    reached
}

/// A node's strongly connected component.
#[derive(Clone, Copy, Debug, Default)]
pub struct Component {
    /// Every edge leads to the same rank or a higher one.
    pub rank: u32,
    pub is_loop: bool,
}

/// Kosaraju's algorithm.
pub fn components(successors: &[Vec<usize>]) -> Vec<Component> {
    let mut sources = vec![Vec::new(); successors.len()];
    let (mut seen, mut finished) = (vec![false; successors.len()], Vec::new());
    for root in 0..successors.len() {
        let mut path = Vec::from_iter((!std::mem::replace(&mut seen[root], true)).then_some((root, 0)));
        while let Some((node, tried)) = path.pop() {
            let Some(&next) = successors[node].get(tried) else {
                finished.push(node);
                continue;
            };
            sources[next].push(node);
            path.push((node, tried + 1));
            path.extend((!std::mem::replace(&mut seen[next], true)).then_some((next, 0)));
        }
    }
    let mut components = vec![Component::default(); successors.len()];
    for (rank, &root) in finished.iter().rev().enumerate() {
        let (mut open, mut members) = (vec![root], Vec::new());
        while let Some(node) = open.pop() {
            if std::mem::take(&mut seen[node]) {
                members.push(node);
                open.extend(&sources[node]);
            }
        }
        let is_loop = members.len() > 1 || successors[root].contains(&root);
        members.into_iter().for_each(|node| components[node] = Component { rank: rank as u32, is_loop });
    }
    components
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_shares_one_rank_between_what_leads_to_it_and_what_follows() {
        let found = components(&[vec![], vec![2], vec![1, 0], vec![1]]);
        assert!(found[3].rank < found[1].rank && found[1].rank == found[2].rank && found[2].rank < found[0].rank);
        assert_eq!(found.iter().map(|component| component.is_loop).collect::<Vec<_>>(), [false, true, true, false]);
    }
}
