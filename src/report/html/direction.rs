//! Keeps a name in a right-to-left script, such as Arabic, from turning the text after it around.

const LEFT_TO_RIGHT_MARK: char = '\u{200E}';

/// Puts a mark after each right-to-left word that a figure or a comma follows, since a browser
/// would read on from right to left there. Tags are left as they are, because they hold data.
pub fn with_marks(html: String) -> String {
    if !html.contains(is_right_to_left) {
        return html;
    }
    let mut marked = String::with_capacity(html.len());
    let mut is_in_tag = false;
    for (place, letter) in html.char_indices() {
        marked.push(letter);
        is_in_tag = letter == '<' || is_in_tag && letter != '>';
        if !is_in_tag && is_right_to_left(letter) {
            let mut rest = html[place + letter.len_utf8()..].chars();
            let next =
                rest.find(|&c| c.is_alphanumeric() || is_right_to_left(c) || "<,".contains(c));
            if next.is_some_and(|next| next.is_ascii_digit() || next == ',') {
                marked.push(LEFT_TO_RIGHT_MARK);
            }
        }
    }
    marked
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter,
        '\u{0590}'..='\u{08FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'
        | '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}')
}
