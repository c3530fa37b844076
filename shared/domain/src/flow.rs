//! The cheapest set of paths through a network, no two of which share a node.
//!
//! It is a minimum-cost flow, found one shortest path at a time. A later path may run backwards along an earlier one,
//! which reroutes both, so an early choice never stands in the way.

use std::collections::VecDeque;

const SOURCE: usize = 0;
const SINK: usize = 1;

/// Each arc is stored beside its reverse, at an even place and the odd one after it.
struct Arc {
    to: usize,
    cost: i64,
    is_open: bool,
}

pub(crate) struct Network {
    arcs: Vec<Arc>,
    /// For each vertex, the places of the arcs that leave it.
    leaving: Vec<Vec<usize>>,
}

/// A node is two vertices, and the one arc between them keeps a second path out.
fn way_in(node: usize) -> usize {
    2 + 2 * node
}

fn way_out(node: usize) -> usize {
    way_in(node) + 1
}

impl Network {
    /// Takes what it costs to pass through each node. No cost may be negative.
    pub(crate) fn new(node_costs: &[i64]) -> Self {
        let mut network = Self {
            arcs: Vec::new(),
            leaving: vec![Vec::new(); way_in(node_costs.len())],
        };
        for (node, cost) in node_costs.iter().enumerate() {
            network.add(way_in(node), way_out(node), *cost);
        }
        network
    }

    pub(crate) fn may_start_at(&mut self, node: usize) {
        self.add(SOURCE, way_in(node), 0);
    }

    pub(crate) fn may_end_at(&mut self, node: usize) {
        self.add(way_out(node), SINK, 0);
    }

    pub(crate) fn link(&mut self, from: usize, to: usize, cost: i64) {
        self.add(way_out(from), way_in(to), cost);
    }

    fn add(&mut self, from: usize, to: usize, cost: i64) {
        for (from, to, cost, is_open) in [(from, to, cost, true), (to, from, -cost, false)] {
            self.leaving[from].push(self.arcs.len());
            self.arcs.push(Arc { to, cost, is_open });
        }
    }

    /// The nodes of each path, in order. `None` if there are not so many.
    pub(crate) fn cheapest_paths(mut self, count: usize) -> Option<Vec<Vec<usize>>> {
        for _ in 0..count {
            let arrived_by = self.shortest_ways();
            let mut vertex = SINK;
            while vertex != SOURCE {
                let arc = arrived_by[vertex]?;
                self.arcs[arc].is_open = false;
                self.arcs[arc ^ 1].is_open = true;
                vertex = self.arcs[arc ^ 1].to;
            }
        }

        let next = |vertex: &usize| self.taken_from(*vertex + 1).find(|next| *next != SINK);
        let path = |first| {
            std::iter::successors(Some(first), next)
                .map(|vertex| vertex / 2 - 1)
                .collect()
        };
        Some(self.taken_from(SOURCE).map(path).collect())
    }

    /// Where the paths go from a vertex.
    fn taken_from(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let forwards = self.leaving[vertex].iter().filter(|arc| *arc % 2 == 0);
        forwards
            .map(|arc| &self.arcs[*arc])
            .filter(|arc| !arc.is_open)
            .map(|arc| arc.to)
    }

    /// For each vertex, the last arc of the cheapest open way to it. Bellman and Ford's method ends, since the paths so
    /// far are the cheapest of their number and so leave no cycle of negative cost.
    fn shortest_ways(&self) -> Vec<Option<usize>> {
        let mut costs = vec![i64::MAX; self.leaving.len()];
        let mut arrived_by = vec![None; self.leaving.len()];
        let mut is_queued = vec![false; self.leaving.len()];
        let mut queue = VecDeque::from([SOURCE]);
        costs[SOURCE] = 0;

        while let Some(vertex) = queue.pop_front() {
            is_queued[vertex] = false;
            for &place in &self.leaving[vertex] {
                let Arc { to, cost, is_open } = self.arcs[place];
                if is_open && costs[vertex] + cost < costs[to] {
                    costs[to] = costs[vertex] + cost;
                    arrived_by[to] = Some(place);
                    if !std::mem::replace(&mut is_queued[to], true) {
                        queue.push_back(to);
                    }
                }
            }
        }
        arrived_by
    }
}
