//! Carries calls between JavaScript and the flat layer, through the module's memory.
//!
//! wasm-bindgen's own conversions make an object for each structure, slice and `Result`. So
//! JavaScript writes a call's [arguments](Argument) as 32-bit words, calls its export with the place
//! of the first, and reads the [reply](Reply) as words. `src/bridge` is the other end.

mod arguments;
mod replies;

pub use arguments::{Argument, Words};
use graze2d_flat::Result;
pub use replies::{Output, Reply};

/// A module's state, and the memory through which it is called.
#[derive(Default)]
pub struct Bridge<S> {
    pub state: S,
    pub channel: Channel,
}

#[derive(Default)]
pub struct Channel {
    /// JavaScript uses it as a stack, since reading an argument may run a getter that makes a call.
    pub arguments: Vec<u32>,
    pub output: Output,
    pub error: String,
}

impl Channel {
    /// Makes room for this many words of arguments. Returns their address, or 0 if there is none.
    pub fn reserve(&mut self, words: usize) -> u32 {
        if self.arguments.try_reserve_exact(words.saturating_sub(self.arguments.len())).is_err() {
            return 0;
        }
        self.arguments.resize(words, 0);
        address(&self.arguments)
    }
}

/// Returns the address of the reply, or 0 for an error.
pub fn finish(result: Result<impl Reply>, output: &mut Output, error: &mut String) -> u32 {
    match result {
        Ok(reply) => output.replace(reply),
        Err(cause) => {
            *error = cause.0;
            0
        }
    }
}

/// In words, which keeps it a small integer in JavaScript.
fn address<T>(items: &[T]) -> u32 {
    (items.as_ptr().expose_provenance() / 4) as u32
}

/// Exports the methods of a module's state, and `reserve` and `last_error`.
#[macro_export]
macro_rules! export {
    ($state:ty: $($name:ident($($argument:ident),*);)*) => {
        thread_local! {
            static BRIDGE: std::cell::RefCell<$crate::Bridge<$state>> = Default::default();
        }

        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn reserve(words: usize) -> u32 {
            BRIDGE.with_borrow_mut(|bridge| bridge.channel.reserve(words))
        }

        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn last_error() -> String {
            BRIDGE.with_borrow_mut(|bridge| std::mem::take(&mut bridge.channel.error))
        }

        fn call(start: usize, method: $crate::Method<$state>) -> u32 {
            BRIDGE.with_borrow_mut(|$crate::Bridge { state, channel }| {
                let words = &mut $crate::Words::new(&channel.arguments[start..]);
                method(state, words, &mut channel.output, &mut channel.error)
            })
        }

        $(
            #[wasm_bindgen::prelude::wasm_bindgen]
            pub fn $name(start: usize) -> u32 {
                call(start, |state, _words, output, error| {
                    $(let $argument = _words.take();)*
                    $crate::finish(state.$name($($argument),*), output, error)
                })
            }
        )*
    };
}

/// Reads a method's arguments, calls it and [finishes](finish).
pub type Method<S> = fn(&mut S, &mut Words<'_>, &mut Output, &mut String) -> u32;
