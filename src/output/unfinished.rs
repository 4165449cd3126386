//! The files and folders of work that is not finished, which are removed if it fails or the process is interrupted.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use signal_hook::{consts, flag, low_level};

/// In the order that they were made. A process writes one batch of files at a time, so all belong to that batch.
static MADE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// While this is held, an interrupt waits. So hold it from before making a file until that is listed.
pub(super) fn lock() -> MutexGuard<'static, Vec<PathBuf>> {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(tidy_on_interrupt);
    MADE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that has gained other files is left.
pub(super) fn remove(made: &mut Vec<PathBuf>) {
    while let Some(path) = made.pop() {
        fs::remove_file(&path).or_else(|_| fs::remove_dir(path)).ok();
    }
}

/// A signal's handler may only set a flag, so a thread looks at that flag and does the rest.
fn tidy_on_interrupt() {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register_usize(signal, caught.clone(), signal as usize).ok();
    }
    thread::spawn(move || {
        while caught.load(SeqCst) == 0 {
            thread::sleep(Duration::from_millis(20));
        }
        let mut made = lock();
        remove(&mut made);
        low_level::emulate_default_handler(caught.load(SeqCst) as i32).ok();
    });
}
