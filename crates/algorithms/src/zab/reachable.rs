//! Why ZAB could not have reached a starting state.

use super::settings::voters;
use super::start::{ACCEPTED_EPOCH, COMMIT, EPOCH};
use crate::start::Verdict;
use crate::start::logs::{Cluster, Node, Reign, freshness, history_before};
use hustings_protocol::{NodeSet, Phrase, Setup, phrase};

/// The first reason found.
pub fn why_unreachable(setup: &Setup) -> Option<Phrase> {
    let cluster = Cluster::new(setup, voters(setup), [&EPOCH, &COMMIT], "zab.epoch");
    Epochs { setup, cluster }.check().err()
}

struct Epochs<'a> {
    setup: &'a Setup<'a>,
    cluster: Cluster<'a>,
}

impl Epochs<'_> {
    fn check(&self) -> Verdict {
        let Cluster { nodes, .. } = &self.cluster;
        let reigns = self.cluster.reigns()?;
        nodes.iter().try_for_each(|node| self.check_promises(node))?;
        reigns.iter().rev().try_for_each(|reign| self.check_established(reign))?;
        nodes.iter().try_for_each(|node| self.check_history(node, &reigns))?;
        self.cluster.check_commits(&reigns, |node| (node.term, freshness(node.log)))
    }

    fn promised(&self, node: &Node) -> u32 {
        self.setup.initial(node.id, &ACCEPTED_EPOCH).count()
    }

    /// A server enters an epoch only after it and a majority have promised it.
    fn check_promises(&self, server: &Node) -> Verdict {
        let (cluster, node, promised) = (&self.cluster, server.id, self.promised(server));
        let epoch = cluster.term(server.term);
        if promised < server.term {
            return Err(phrase!("start.zab.unpromised", node, epoch));
        }
        if server.leads && promised > server.term {
            let later = cluster.term(promised);
            return Err(phrase!("start.zab.leader_promised_later", node, epoch, later));
        }
        let promisers = cluster.voters_where(|it| self.promised(it) >= server.term);
        cluster
            .require_majority(promisers, |few| phrase!("start.zab.few_promises", node, epoch, few))
    }

    /// A leader proposes nothing until a majority has entered its epoch.
    fn check_established(&self, reign: &Reign) -> Verdict {
        let cluster = &self.cluster;
        cluster.require_majority(cluster.voters_where(|it| it.term >= reign.term), |few| {
            phrase!("start.zab.unestablished", evidence = reign.evidence(cluster), few)
        })
    }

    /// Entering an epoch and taking its leader's history are one step, and every later leader keeps
    /// the history of an epoch that was established.
    fn check_history(&self, server: &Node, reigns: &[Reign]) -> Verdict {
        let (cluster, history) = (&self.cluster, history_before(server.log, server.term));
        let epoch = cluster.term(server.term);
        let differs =
            |it: &&Node| it.term == server.term && history_before(it.log, it.term) != history;
        if let Some(other) = cluster.nodes.iter().find(differs) {
            let nodes = NodeSet::only(server.id).with(other.id);
            return Err(phrase!("start.zab.histories_differ", nodes, epoch));
        }
        match reigns.iter().rfind(|it| it.term <= server.term) {
            Some(reign) if !history.starts_with(reign.history) => {
                let (evidence, node, index) =
                    (reign.evidence(cluster), server.id, reign.history.len());
                Err(phrase!("start.zab.lacks_history", evidence, node, index, epoch))
            }
            _ => Ok(()),
        }
    }
}
