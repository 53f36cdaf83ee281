//! Lists the modules that Python source may import, without running it.

/// Every module that `text` names in an import, a relative one with its leading dots. In
/// `from a import b`, `b` may be a module too, so that gives `a.b`.
pub fn modules(text: &str) -> Vec<String> {
    let text = text.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let mut modules = Vec::new();
    while let Some(line) = lines.next() {
        modules.extend(named_in_calls(line));
        for statement in line.split([';', ':']).map(str::trim) {
            if let Some(list) = statement.strip_prefix("import ") {
                modules.extend(first_words(list).map(String::from));
            } else if let Some((package, list)) =
                statement.strip_prefix("from ").and_then(|rest| rest.split_once(" import"))
            {
                let mut list = list.to_owned();
                while list.contains('(') && !list.contains(')') {
                    list += lines.next().unwrap_or(")");
                }
                let package = package.trim();
                let dot = if package.ends_with('.') { "" } else { "." };
                modules.extend(first_words(&list).map(|name| format!("{package}{dot}{name}")));
            }
        }
    }
    modules
}

/// The names in a list such as `(a as b, c)`.
fn first_words(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', '(', ')']).filter_map(|item| item.split_whitespace().next())
}

fn named_in_calls(line: &str) -> impl Iterator<Item = String> {
    let arguments =
        ["import_module(", "__import__("].into_iter().flat_map(|call| line.split(call).skip(1));
    arguments.filter_map(|rest| rest.split(['"', '\'']).nth(1)).map(String::from)
}
