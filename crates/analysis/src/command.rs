//! Commands for a reader to copy.

/// Double quotes work in every common shell, unless the text holds something that they leave active.
pub fn for_a_shell(argument: &str) -> String {
    if !argument.is_empty() && argument.chars().all(|letter| letter.is_alphanumeric() || "_-.,=/:%+".contains(letter)) {
        argument.to_owned()
    } else if argument.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", argument.replace('\'', r"'\''"))
    } else {
        format!("\"{argument}\"")
    }
}
