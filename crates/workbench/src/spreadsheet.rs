//! An answer's figures as CSV. The command line's writer is polars, which a browser cannot load.

use downtime_report::{Data, Values, neutralised};

pub fn csv(data: Data) -> String {
    let column = |(name, values): (String, Values)| {
        let cells: Vec<String> = match values {
            Values::Text(texts) => texts.into_iter().map(neutralised).collect(),
            Values::Numbers(numbers) => {
                numbers.iter().map(|it| if it.is_nan() { String::new() } else { format!("{it:?}") }).collect()
            }
            Values::Integers(integers) => integers.iter().map(i64::to_string).collect(),
            Values::Flags(flags) => flags.iter().map(bool::to_string).collect(),
        };
        [vec![neutralised(name)], cells].concat()
    };
    let columns: Vec<_> = data.into_columns().into_iter().map(column).collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in 0..columns.first().map_or(0, Vec::len) {
        writer.write_record(columns.iter().map(|cells| &cells[row])).expect("every row is as long as the first");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory can always be written")).into_owned()
}
