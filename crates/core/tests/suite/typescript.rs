//! The page's declarations of core's views are generated, committed, and must not go stale.
//! `UPDATE_GENERATED=1 cargo test -p hustings-core --features typescript --test suite typescript::` rewrites them.
#![cfg(feature = "typescript")]

use hustings_core::pool::{Gantt, PoolFigures, TreeNode};
use hustings_core::view::*;
use std::collections::BTreeMap;
use ts_rs::{TS, TypeVisitor};

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            self.0.insert(
                T::ident(),
                format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl()),
            );
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_pages_declarations_are_fresh() {
    let mut declarations = Declarations::default();
    declarations.visit::<hustings_core::advice::AdviceView>();
    declarations.visit::<Board>();
    declarations.visit::<Description>();
    declarations.visit::<Diagram>();
    declarations.visit::<hustings_core::diagram::Query>();
    declarations.visit::<hustings_core::export::Excerpt>();
    declarations.visit::<hustings_core::Format>();
    declarations.visit::<Frame>();
    declarations.visit::<Inspection>();
    declarations.visit::<hustings_core::lab::PlanView>();
    declarations.visit::<hustings_core::lab::ResultView>();
    declarations.visit::<hustings_logs::Answer>();
    declarations.visit::<hustings_logs::Episode>();
    declarations.visit::<Playhead>();
    declarations.visit::<hustings_core::StageView>();
    declarations.visit::<StartingState>();
    declarations.visit::<Target>();
    declarations.visit::<Timeline>();
    declarations.visit::<TimerWarning>();
    declarations.visit::<Waiting>();
    declarations.visit::<Gantt>();
    declarations.visit::<PoolFigures>();
    declarations.visit::<TreeNode>();
    let header = "// Generated from the Rust core by crates/core/tests/suite/typescript.rs. Do not edit.\n\n";
    let fresh = header.to_owned() + &declarations.0.into_values().collect::<Vec<_>>().join("\n");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/js/core.d.ts");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(path, &fresh).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == fresh,
        "web/js/core.d.ts is stale: see this test's first lines"
    );
}
