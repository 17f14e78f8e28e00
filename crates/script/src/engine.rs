//! QuickJS, as text in and text out. It is linked in natively, and a page [supplies](supply) it.

use std::cell::Cell;

/// The bytes that an engine may take.
pub const MEMORY: usize = 32 << 20;
/// The bytes of stack that it may take, which are enough for calls about 1000 deep.
pub const STACK: usize = if cfg!(target_arch = "wasm32") { 240 << 10 } else { 720 << 10 };
/// A last resort, for work that nothing counts. `prelude/builtins.js` has the same for loops.
pub const MOST_MS: u32 = 2000;

/// One instance of QuickJS, which has run the prelude.
pub trait Engine {
    /// Hands the prelude a request. It is interrupted after more than `most_ticks`, or after [`MOST_MS`].
    fn call(&mut self, request: &str, most_ticks: u32) -> Reply;
}

/// What an engine gives back.
pub struct Reply {
    /// How often QuickJS asked whether to go on, which it does every 10,000 steps.
    pub ticks: u32,
    /// The prelude's answer, or else the error that it could not catch, with its stack.
    pub text: Result<String, String>,
}

/// Makes an engine, or says why there is none.
pub type Opener = fn() -> Result<Box<dyn Engine>, String>;

thread_local! {
    static OPENER: Cell<Opener> = const { Cell::new(linked::open) };
}

/// Sets where this thread's engines come from.
pub fn supply(opener: Opener) {
    OPENER.set(opener);
}

pub(crate) fn open() -> Result<Box<dyn Engine>, String> {
    OPENER.get()()
}

#[cfg(target_arch = "wasm32")]
mod linked {
    pub fn open() -> Result<Box<dyn super::Engine>, String> {
        Err("QuickJS".to_owned())
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod linked {
    use super::{Engine, MEMORY, MOST_MS, Reply, STACK};
    use rquickjs::{Context, Ctx, Function, Persistent, Runtime};
    use std::cell::Cell;
    use std::rc::Rc;
    use std::time::{Duration, Instant};

    /// `crates/xtask/site/scripts.js` joins the same files for the page.
    const PRELUDE: &str = concat!(
        "(() => {'use strict';",
        include_str!("prelude/builtins.js"),
        include_str!("prelude/data.js"),
        include_str!("prelude/faults.js"),
        include_str!("prelude/math.js"),
        include_str!("prelude/module.js"),
        include_str!("prelude/node.js"),
        include_str!("prelude/reuse.js"),
        include_str!("prelude/scope.js"),
        include_str!("prelude/serve.js"),
        include_str!("prelude/tokens.js"),
        "return start();})()",
    );

    #[derive(Clone, Copy, Default)]
    struct Meter {
        ticks: u32,
        most_ticks: u32,
        first_tick: Option<Instant>,
    }

    struct Linked {
        // It must be dropped before its context.
        serve: Persistent<Function<'static>>,
        context: Context,
        meter: Rc<Cell<Meter>>,
    }

    pub fn open() -> Result<Box<dyn Engine>, String> {
        Ok(Box::new(Linked::new().map_err(|error| error.to_string())?))
    }

    impl Linked {
        fn new() -> rquickjs::Result<Linked> {
            let runtime = Runtime::new()?;
            runtime.set_memory_limit(MEMORY);
            runtime.set_max_stack_size(STACK);
            let context = Context::full(&runtime)?;
            let serve = context.with(|ctx| {
                ctx.eval::<Function, _>(PRELUDE).map(|it| Persistent::save(&ctx, it))
            })?;
            let meter = Rc::new(Cell::new(Meter::default()));
            let shared = Rc::clone(&meter);
            runtime.set_interrupt_handler(Some(Box::new(move || {
                let mut meter = shared.get();
                meter.ticks += 1;
                let elapsed = meter.first_tick.get_or_insert_with(Instant::now).elapsed();
                shared.set(meter);
                meter.ticks > meter.most_ticks || elapsed > Duration::from_millis(MOST_MS.into())
            })));
            Ok(Linked { serve, context, meter })
        }
    }

    impl Engine for Linked {
        fn call(&mut self, request: &str, most_ticks: u32) -> Reply {
            self.meter.set(Meter { most_ticks, ..Meter::default() });
            let text = self.context.with(|ctx| {
                let reply = self.serve.clone().restore(&ctx).and_then(|it| it.call((request,)));
                reply.map_err(|_| thrown(&ctx))
            });
            Reply { ticks: self.meter.get().ticks, text }
        }
    }

    fn thrown(ctx: &Ctx) -> String {
        let error = ctx.catch().into_exception();
        let parts = error.map(|it| [it.message(), it.stack()]).unwrap_or_default();
        parts.map(Option::unwrap_or_default).join("\n")
    }
}
