//! Splits text into tokens. No word is reserved: the parser decides what a word means from its place.

use crate::diagnostic::{Result, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Dice,
    Text,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

/// The tokens of the part of `source` that `within` covers, ending with one of kind `End`.
pub fn tokens(source: &str, within: Span) -> Result<Vec<Token<'_>>> {
    // Rules have a token for about every five bytes.
    let mut tokens = Vec::with_capacity(within.bytes().len() / 4 + 1);
    let (mut at, end) = (within.start as usize, within.end as usize);
    let mut starts_line = true;
    while let Some(first) = source[at..end].chars().next() {
        let rest = &source[at..end];
        if first == ' ' {
            at += rest.bytes().take_while(|&byte| byte == b' ').count();
        } else if first.is_whitespace() {
            starts_line |= matches!(first, '\n' | '\r');
            at += first.len_utf8();
        } else if first == '#' {
            at += rest.bytes().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
        } else {
            let here = |length| Span::new(within.file, at..at + length);
            let (kind, length) = token(rest, first).ok_or_else(|| unexpected(rest, first, here(first.len_utf8())))?;
            tokens.push(Token { kind, text: &rest[..length], span: here(length), starts_line });
            starts_line = false;
            at += length;
        }
    }
    let last = tokens.last().map_or(within.start, |token| token.span.end);
    tokens.push(Token {
        kind: Kind::End,
        text: "",
        span: Span { start: last, end: last, ..within },
        starts_line: true,
    });
    Ok(tokens)
}

fn token(rest: &str, first: char) -> Option<(Kind, usize)> {
    let word =
        |from: usize| from + rest[from..].find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len() - from);
    let digit_at = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let count = rest.bytes().take_while(u8::is_ascii_digit).count();
    let after_d = rest[count..].strip_prefix(['d', 'D']).unwrap_or_default();
    // `d20_roll` and `df` are names, and `d{` may be a name before a block.
    let is_dice = match count {
        0 => after_d.starts_with(|c: char| c.is_ascii_digit()) && !rest[..word(0)].contains('_'),
        _ => after_d.starts_with(|c: char| c.is_ascii_digit() || "fF{".contains(c)),
    };
    if is_dice {
        Some((Kind::Dice, dice_length(rest)))
    } else if count > 0 {
        let end = word(0);
        let end = if rest[end..].starts_with('.') && digit_at(end + 1) { word(end + 1) } else { end };
        let has_signed_exponent =
            rest[..end].ends_with(['e', 'E']) && rest[end..].starts_with(['-', '+']) && digit_at(end + 1);
        let end = if has_signed_exponent { word(end + 1) } else { end };
        Some((Kind::Number, end + usize::from(rest[end..].starts_with('%'))))
    } else if first == '_' || unicode_ident::is_xid_start(first) {
        Some((Kind::Word, word(0)))
    } else if first == '"' || first == '\'' {
        Some((Kind::Text, quoted_length(rest, first)?))
    } else {
        Some((Kind::Symbol, symbol_length(rest)?))
    }
}

fn symbol_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'.', b'.', ..] | [b'-', b'>', ..] | [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*', b'=', ..] => Some(2),
        [b'/', b'/', ..] => None,
        [first, ..] if b"()[]{},:;.?=<>+-*/".contains(first) => Some(1),
        _ => None,
    }
}

/// Dice go on through their faces, explosions, comparisons and label, as long as there is no space between those.
fn dice_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(unicode_ident::is_xid_continue);
        let so_far = text[..text.len() - rest.len()].to_lowercase();
        let compares = ["r", "ro", "cs", "!"].iter().any(|modifier| so_far.ends_with(modifier));
        let through = |close| rest.lines().next().and_then(|line| line.find(close)).map_or(0, |at| at + 1);
        let length = match rest.as_bytes() {
            [b'{', ..] if so_far.trim_start_matches(|c: char| c.is_ascii_digit()) == "d" => through('}'),
            [b'[', ..] => through(']'),
            [b'!', b'=', ..] => 0,
            [b'<' | b'>', b'=', ..] if compares => 2,
            [b'<' | b'>' | b'=', b'0'..=b'9', ..] if compares => 1,
            [b'!', ..] => 1,
            _ => 0,
        };
        if length == 0 {
            return text.len() - rest.len();
        }
        rest = &rest[length..];
    }
}

/// Quotes inside `{ }` belong to the formula there and do not end the text.
fn quoted_length(rest: &str, quote: char) -> Option<usize> {
    let mut braces = 0usize;
    let mut characters = rest.char_indices().skip(1);
    loop {
        match characters.next()? {
            (_, '\n' | '\r') => return None,
            (_, '\\') => drop(characters.next()),
            (_, '{') => braces += 1,
            (_, '}') => braces = braces.saturating_sub(1),
            (at, c) if c == quote && braces == 0 => return Some(at + 1),
            _ => {}
        }
    }
}

fn unexpected(rest: &str, first: char, span: Span) -> crate::diagnostic::Diagnostic {
    let help = match first {
        '"' | '\'' => return span.error("this text is not closed on its line").help("check its quotes and its `{ }`"),
        '“' | '”' | '‘' | '’' => "use straight quotes: \"",
        '^' => "a power is `pow(x, n)`",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        '%' => "a percentage touches its number, as in `35%`; a remainder is `a mod b`",
        '/' if rest.starts_with("//") => "a comment starts with `#`; whole division is `floor(a / b)`",
        _ => return span.error(format!("`{}` has no meaning here", first.escape_debug())),
    };
    span.error(format!("`{first}` has no meaning here")).help(help)
}
