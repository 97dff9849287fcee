//! Markdown that reads the same on GitHub, in pandoc and in the page.

/// A user's text, with every character that could become markup escaped.
pub fn escaped(text: &str) -> String {
    let mut result = String::new();
    let mut previous = ' ';
    for c in text.chars().map(|c| if c.is_control() { ' ' } else { c }) {
        // pandoc turns "--" and "..." into other characters, but leaves one hyphen or stop alone.
        let is_markup = match c {
            '-' | '.' if previous == c => true,
            // GitHub makes a link of whatever follows "www.", backslashes and all.
            '.' => result.to_ascii_lowercase().ends_with("www"),
            '-' | ',' | '/' | '(' | ')' | '?' | ';' | '=' | '+' | '%' => false,
            _ => c.is_ascii_punctuation(),
        };
        result.extend(is_markup.then_some('\\'));
        result.push(c);
        previous = c;
    }
    result
}

/// A code block whose fence nothing in `code` can close.
pub fn fenced(code: &str, language: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim())
}

/// Templates have a sentence a line, indented with their logic. This joins them into paragraphs.
/// A line that ends in `<br>` keeps its break.
pub fn tidied(rendered: &str) -> String {
    let mut text = String::new();
    let (mut fence, mut in_paragraph): (Option<&str>, bool) = (None, false);
    for raw in rendered.lines() {
        let line = raw.trim();
        if let Some(opening) = fence {
            fence = fence.filter(|_| raw != opening);
            text += &format!("{raw}\n");
        } else if line.is_empty() {
            in_paragraph = false;
            text.extend((!text.is_empty() && !text.ends_with("\n\n")).then_some('\n'));
        } else {
            fence = line.starts_with("```").then(|| line.trim_end_matches(char::is_alphabetic));
            if in_paragraph && !line.starts_with('|') && !line.starts_with("- ") {
                text.pop();
                text.push(' ');
            }
            in_paragraph = fence.is_none() && !line.ends_with("<br>");
            let (words, end) = line.strip_suffix("<br>").map_or((line, "\n"), |words| (words, "  \n"));
            text.extend([words, end]);
        }
    }
    text.trim_end().to_string() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_join_but_code_and_tables_do_not() {
        let rendered = "  One.\n  Two.\n\n\n| a |\n| b |\n\n````sh\n  x\n```\n\n\n````\n";
        assert_eq!(tidied(rendered), "One. Two.\n\n| a |\n| b |\n\n````sh\n  x\n```\n\n\n````\n");
    }
}
