//! Tells whether two cases are the same once compiled, so that one run can serve both.

use std::hash::{Hash, Hasher};

use sha2::{Digest, Sha256};

use super::{Detail, Lowered, Lowerer, Lowering, lower};
use downtime_rules::scenario::{Case, CellChange};

/// Equal for two versions of a case that compile to the same program, as when a number that differs is never read.
pub fn fingerprint(case: &Case, days_worked: bool) -> Lowering<[u8; 32]> {
    let Lowered { program, ineligible, has_goal, level_ends: _, unchanged_stocks, rulings, stand_ins } =
        lower(case, Detail { days_worked, ..Detail::default() })?;
    let mut bytes = Bytes::default();
    (program, ineligible, has_goal, unchanged_stocks).hash(&mut bytes);
    rulings.iter().for_each(|used| (&used.rulebook, &used.name, &used.value, used.changed).hash(&mut bytes));
    stand_ins.iter().for_each(|used| (&used.rulebook, &used.table).hash(&mut bytes));
    // A table is hashed by its place alone, so the changes to its cells are added.
    let mut lowerer = Lowerer::for_case(case);
    for CellChange { origin, table, row, column, value } in &case.changes.cells {
        (origin, table, row, column, lowerer.pure(&lowerer.resolve(value))?).hash(&mut bytes);
    }
    Ok(bytes.0.finalize().into())
}

/// A 64-bit hash could give one case another's results, so all that is hashed goes through SHA-256.
#[derive(Default)]
struct Bytes(Sha256);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().take(8).fold(0, |hash, byte| hash << 8 | u64::from(*byte))
    }
}
