//! Tells a data file as downtime wrote it from one that a designer has made or changed.
//!
//! A CSV has no place for a seal that a spreadsheet would not show. So a checksum of the file goes in the fraction of a
//! second of its modification time, which any other save replaces. Where that fraction is lost, as in a copy or on a
//! FAT drive, the file counts as the designer's.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::time::{Duration, SystemTime};

/// The finest time that Windows keeps. It leaves ten million values, so one foreign file in as many would pass as ours.
const TICK: Duration = Duration::from_nanos(100);
const TICKS_IN_A_SECOND: u32 = 10_000_000;

/// Dates the file in the second before this one, since build tools distrust a time in the future.
pub fn stamp(file: &File) -> io::Result<()> {
    let now = SystemTime::now();
    file.set_modified(now - fraction(now) - Duration::from_secs(1) + checksum(file)?)
}

pub fn is_stamped(file: &File) -> io::Result<bool> {
    Ok(fraction(file.metadata()?.modified()?) == checksum(file)?)
}

fn fraction(time: SystemTime) -> Duration {
    Duration::new(0, time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().subsec_nanos())
}

/// Never zero, which is the fraction of every file on a drive that keeps whole seconds.
fn checksum(mut file: &File) -> io::Result<Duration> {
    let (mut hasher, mut buffer) = (crc32fast::Hasher::new(), [0; 1 << 16]);
    file.rewind()?;
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(TICK * (1 + hasher.finalize() % (TICKS_IN_A_SECOND - 1)))
}
