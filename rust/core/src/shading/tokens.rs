//! Splits a shader's text into words and marks, and notes what the preprocessor may do to each.

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// Its first byte in the code.
    pub at: usize,
    /// Whether it is on a preprocessor line.
    pub is_directive: bool,
    /// Whether it is in a macro or behind an `#if`, and so may never be compiled.
    pub is_uncertain: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.at + self.text.len()
    }
}

/// Without comments, strings and white space.
pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (mut all, mut at, mut is_directive) = (Vec::new(), 0, false);
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let through = |from: usize, end: &str| {
            rest[from..].find(end).map_or(rest.len(), |found| from + found + end.len())
        };
        at += match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '"' => through(1, "\""),
            '\\' => through(1, "\n"),
            _ if first.is_whitespace() => {
                is_directive &= first != '\n';
                first.len_utf8()
            }
            _ => {
                let word = rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len());
                let text = &rest[..word.max(first.len_utf8())];
                is_directive |= first == '#';
                all.push(Token { text, at, is_directive, is_uncertain: is_directive });
                text.len()
            }
        };
    }
    mark_conditions(&mut all);
    all
}

fn mark_conditions(all: &mut [Token]) {
    // For each open `#if`, whether it is more than an include's guard.
    let mut open: Vec<bool> = Vec::new();
    for number in 0..all.len() {
        if all[number].text == "#" {
            match Vec::from_iter(all[number + 1..].iter().take(5).map(|token| token.text))[..] {
                ["ifndef", asked, "#", "define", defined] if asked == defined => open.push(false),
                ["if" | "ifdef" | "ifndef", ..] => open.push(true),
                ["endif", ..] => _ = open.pop(),
                _ => {}
            }
        }
        all[number].is_uncertain |= open.contains(&true);
    }
}
