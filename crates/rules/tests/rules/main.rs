//! Reading rulebooks and scenarios, through the library.

mod classes;
mod foundry;
mod scenario;
