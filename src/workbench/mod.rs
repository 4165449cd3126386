//! The workbench: a page in the browser, and the local server behind it.
//!
//! The server holds no analysis. Each request becomes a [`job::Job`] for a short-lived copy of this program, which runs
//! the command line's own commands on the page's unsaved text. So stopping any request is just ending a process.

mod assets;
mod desk;
mod edit;
mod folder;
mod form;
mod guard;
mod job;
mod live;
mod problem;
mod server;
mod stops;
mod token;
mod worker;
mod workers;

pub use desk::Desk;
pub use server::Server;
pub use worker::work;
