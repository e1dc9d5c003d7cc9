//! What libhdf5 needs of a tree in order to change it.

use std::collections::BTreeMap;

use super::Tree;

impl Tree<'_> {
    /// Checks sibling pointers and repeated keys, and returns the number of nodes at each level.
    pub(crate) fn assert_consistent(&self) -> Vec<usize> {
        let (mut levels, mut bounds) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        self.walk(&mut |address, node| {
            assert!(node.count > 0 || (address == self.root && node.position.level == 0));
            let keys = |first, last| (node.key(first).to_vec(), node.key(last).to_vec());
            if address != self.root {
                assert_eq!(bounds.remove(&address), Some(keys(0, node.count)));
            }
            for index in (0..node.count).filter(|_| node.position.level > 0) {
                bounds.insert(node.child(index)?, keys(index, index + 1));
            }
            levels.entry(node.position.level).or_default().push((address, node.position));
            Ok(())
        })
        .unwrap();
        for nodes in levels.values() {
            for (index, (_, position)) in nodes.iter().enumerate() {
                assert_eq!(position.left, nodes[..index].last().map(|node| node.0));
                assert_eq!(position.right, nodes.get(index + 1).map(|node| node.0));
            }
        }
        levels.values().map(Vec::len).collect()
    }
}
