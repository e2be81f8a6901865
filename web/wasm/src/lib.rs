//! The player of a shared page: the server's own game, compiled to WebAssembly by `scripts/wasm`.
//!
//! `web/page/worker.js` writes a message where [`reserve`] says, and calls [`load`] or [`call`]. Each
//! leaves an answer in JSON at [`answer`], and gives its length.

mod table;

use std::cell::RefCell;

use serde_json::{Value, json};
use table::Table;

thread_local! {
    /// The message, and then the answer.
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static TABLE: RefCell<Option<Box<dyn Table>>> = RefCell::default();
}

fn reply(to: impl FnOnce(&[u8]) -> Result<Value, String>) -> usize {
    let answer = to(&BUFFER.take()).unwrap_or_else(|cause| json!({ "error": cause })).to_string();
    let length = answer.len();
    BUFFER.set(answer.into_bytes());
    length
}

/// Makes room for a message of this many bytes, and gives its address.
#[allow(unsafe_code, reason = "JavaScript finds it by its name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[allow(unsafe_code, reason = "JavaScript finds it by its name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    BUFFER.with_borrow(|buffer| buffer.as_ptr())
}

/// Reads the rules and the net, which `agoge share` has encoded together.
#[allow(unsafe_code, reason = "JavaScript finds it by its name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn load() -> usize {
    reply(|message| {
        TABLE.set(Some(table::load(message)?));
        Ok(json!({}))
    })
}

/// Carries out a request in JSON.
#[allow(unsafe_code, reason = "JavaScript finds it by its name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn call() -> usize {
    reply(|message| {
        let request = serde_json::from_slice(message).map_err(|error| error.to_string())?;
        TABLE.with_borrow_mut(|table| table.as_mut().ok_or("No net is loaded.")?.serve(request))
    })
}
