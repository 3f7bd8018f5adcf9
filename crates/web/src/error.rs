//! Why a call was refused, in the words of the JavaScript API.

use wasm_bindgen::prelude::*;

use crate::id::Id;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type JostleError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> JostleError;
}

pub type Result<T> = std::result::Result<T, Error>;

/// JavaScript gets it as a `JostleError`.
pub struct Error(pub String);

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

impl From<jostle::Error> for Error {
    fn from(error: jostle::Error) -> Self {
        let message = error.to_string();
        Self(match error {
            jostle::Error::UnsuitableBody { id, .. } => message.replace(&format!("{id:?}"), &id.number().to_string()),
            _ => message
                .replace("max_pairs", "maxPairs")
                .replace("max_hits", "maxHits")
                .replace("wrap_x", "wrapX")
                .replace("wrap_y", "wrapY"),
        })
    }
}

impl From<jostle::narrow::Error> for Error {
    fn from(error: jostle::narrow::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        JostleError::new(&error.0).into()
    }
}
