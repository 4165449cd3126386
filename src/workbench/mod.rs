//! The workbench: a page in the browser, and the local server behind it.
//!
//! The server opens and saves files. All other work is a job for a short-lived copy of this program, so stopping any
//! job is just ending a process.

mod assets;
mod folder;
mod guard;
mod server;
mod token;
mod worker;
mod workers;

pub use folder::Folder;
pub use server::Server;
pub use worker::work;
