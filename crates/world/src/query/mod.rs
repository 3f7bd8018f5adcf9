//! Questions about where the bodies are now.

mod visit;
