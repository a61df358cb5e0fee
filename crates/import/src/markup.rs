//! Markdown, HTML and the typography of a PDF, made into plain lines.
//!
//! Any text is read as Markdown, and the HTML inside it as HTML. What a parser leaves of either, such as the stars inside a
//! `<div>` or the braces of Homebrewery, is taken out afterwards.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::pattern::pattern;

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    /// Where it starts in the file.
    pub at: usize,
    /// From 1 to 6, if it is a heading.
    pub heading: Option<usize>,
    /// The words in bold or italics that it starts with.
    pub lead: String,
    pub follows_gap: bool,
}

/// One line with no marks, and with ASCII in place of dashes, ligatures and the like.
pub fn plain(text: &str) -> String {
    // What is copied from a terminal may have its colours.
    let text = if text.contains('\x1b') { pattern!(r"\x1b\[[\d;]*m").replace_all(text, "") } else { text.into() };
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            '*' | '_' | '`' | '\\' | '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            // These would reorder a line in a terminal.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            '-' | '\u{2010}'..='\u{2015}' | '−' if plain.ends_with('-') => {}
            '—' if plain.ends_with(|c: char| c.is_alphabetic() || c == ')') => plain += " - ",
            '\u{2010}'..='\u{2015}' | '−' => plain.push('-'),
            '‘' | '’' => plain.push('\''),
            '⁄' => plain.push('/'),
            '½' => plain += "1/2",
            '¼' => plain += "1/4",
            '⅛' => plain += "1/8",
            'ﬀ'..='ﬄ' => plain += ["ff", "fi", "fl", "ffi", "ffl"][c as usize - 'ﬀ' as usize],
            '！'..='～' => plain.extend(char::from_u32(c as u32 - '！' as u32 + '!' as u32)),
            '|' | '•' => plain.push(' '),
            _ if c.is_control() => plain.push(' '),
            _ => plain.push(c),
        }
    }
    let plain = Vec::from_iter(plain.split_whitespace()).join(" ");
    plain.replace(" :", ":").replace(" .", ".").replace(" ,", ",")
}

/// A text of any markup, on one line.
pub fn flattened(text: &str) -> String {
    if !text.contains(['<', '[', '&', '{', '\n', '`']) {
        return plain(text);
    }
    Vec::from_iter(lines(text).into_iter().map(|line| line.text)).join(" ")
}

/// HTML on one line. Square brackets mean nothing there.
pub fn flattened_html(html: &str) -> String {
    let mut writer = Writer::default();
    writer.html(html, 0);
    writer.end_line();
    plain(&Vec::from_iter(writer.lines.into_iter().map(|line| line.text)).join(" "))
}

/// The lines that have words or figures. A word or a bracket that a line break cuts is whole again.
pub fn lines(text: &str) -> Vec<Line> {
    let mut writer = Writer::default();
    writer.markdown(text);
    writer.end_line();
    let mut lines = Vec::<Line>::new();
    let mut follows_gap = true;
    for line in writer.lines.into_iter().map(cleaned) {
        follows_gap |= line.follows_gap;
        if !line.text.contains(char::is_alphanumeric) {
            follows_gap = true;
            continue;
        }
        let last = lines.last_mut().filter(|last| !follows_gap && line.heading.is_none() && last.text.len() < 400);
        if last.is_none_or(|last| !mend(last, &line)) {
            lines.push(Line { follows_gap, ..line });
        }
        follows_gap = false;
    }
    lines
}

/// Joins two lines if the break between them cuts a word or a bracket, and says whether it did.
fn mend(last: &mut Line, next: &Line) -> bool {
    // A dash after a space is no hyphen, as in `Languages -`.
    if last.text.ends_with('-') && !last.text.ends_with(" -") && next.lead.is_empty() {
        if last.text.trim_end_matches('-').ends_with(char::is_alphabetic) && next.text.starts_with(char::is_lowercase) {
            last.text.pop();
        }
        last.text += &next.text;
        return true;
    }
    let is_cut = |&(open, close): &(char, char)| {
        let closes_first = next.text.find([open, close]).is_some_and(|at| next.text[at..].starts_with(close));
        last.text.rfind(open) > last.text.rfind(close) && closes_first
    };
    let cuts_bracket = [('(', ')'), ('[', ']')].iter().any(is_cut);
    if cuts_bracket {
        last.text += &format!(" {}", next.text);
    }
    cuts_bracket
}

/// Takes out the marks that no parser took.
fn cleaned(line: Line) -> Line {
    let text = without_extensions(&line.text);
    let marks = pattern!(r"^[>\s]*(?:[-*+] +([^\d\s]))?(#{0,6})");
    let hashes = marks.captures(&text).map_or(0, |found| found[2].len());
    let text = marks.replace(&text, "$1");
    let starred = pattern!(r"^\s*[*_]{1,3}([^*_]+)[*_]").captures(&text).map(|found| found[1].to_owned());
    Line {
        heading: line.heading.or((hashes > 0).then_some(hashes)),
        lead: plain(&starred.unwrap_or(without_extensions(&line.lead))),
        text: plain(&text),
        ..line
    }
}

/// What Homebrewery, Obsidian and Roll20 add to Markdown.
fn without_extensions(text: &str) -> String {
    if !text.contains(['{', '}', '[', '\\']) && !text.contains("::") && !text.contains("dice:") {
        return text.into();
    }
    let layout =
        pattern!(r"\{\{[^\s{}]*|\}\}|\{[\w:,;#%.=-]*\}|::|^\s*\\(?:page|column)\w*|\[![\w-]+\][-+]?|\bdice: ?");
    let links = pattern!(r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]");
    links.replace_all(&layout.replace_all(text, " "), "$1").into_owned()
}

/// Gathers lines from the events of both parsers.
#[derive(Default)]
struct Writer {
    lines: Vec<Line>,
    open: Line,
    /// How many spans of bold or italics the text is in.
    emphasis: usize,
    /// Whether the text is a script or the like, which a page does not show.
    is_hidden: bool,
}

impl Writer {
    fn markdown(&mut self, source: &str) {
        // Where the block starts that is left to the parser of HTML.
        let mut raw: Option<usize> = None;
        for (event, place) in Parser::new(source).into_offset_iter() {
            let written = &source[place.clone()];
            match event {
                // Indented HTML is taken for code.
                Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => raw = Some(place.start),
                Event::End(TagEnd::HtmlBlock | TagEnd::CodeBlock) => {
                    let start = raw.take().unwrap_or(place.start);
                    self.html(&source[start..place.end], start);
                    self.end_paragraph();
                }
                _ if raw.is_some() => {}
                // A rule below a line makes it a heading in Markdown, but in a stat block it is only a rule.
                Event::Start(Tag::Heading { level, .. }) if !written.trim_end().ends_with('-') => {
                    self.end_paragraph();
                    self.open.heading = Some(level as usize);
                }
                Event::Start(Tag::Item) => self.item(written, place.start),
                Event::Start(Tag::Emphasis | Tag::Strong) => self.emphasis += 1,
                Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.emphasis = self.emphasis.saturating_sub(1),
                Event::Start(Tag::Image { .. }) => self.is_hidden = true,
                Event::End(TagEnd::Image) => self.is_hidden = false,
                Event::Start(Tag::Paragraph) if follows_blank_line(&source[..place.start]) => self.end_paragraph(),
                Event::End(TagEnd::Heading(_)) | Event::Rule => self.end_paragraph(),
                Event::End(TagEnd::Paragraph | TagEnd::Item) | Event::SoftBreak | Event::HardBreak => self.end_line(),
                Event::Text(text) | Event::Code(text) => self.write(&text, place.start),
                Event::InlineHtml(_) => self.html(written, place.start),
                _ => {}
            }
        }
    }

    /// A line break may have cut a sentence before `+ 3)` or `12. On a`. So a list's mark is kept beside a figure.
    fn item(&mut self, written: &str, at: usize) {
        if !matches!(self.open.text.trim(), "+" | "-") {
            self.end_line();
        }
        if let Some(found) = pattern!(r"^\s*(?:([-+]) +\d|(\d+[.)]))").captures(written) {
            self.write(&format!("{} ", found.get(1).or(found.get(2)).map_or("", |mark| mark.as_str())), at);
        }
    }

    fn html(&mut self, source: &str, start: usize) {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(source, emitter) {
            match token {
                Token::StartTag(tag) => self.tag(&tag.name, true),
                Token::EndTag(tag) => self.tag(&tag.name, false),
                Token::String(text) => {
                    let mut at = start + text.span.start;
                    for piece in String::from_utf8_lossy(&text).split_inclusive('\n') {
                        self.write(piece, at);
                        at += piece.len();
                        if piece.ends_with('\n') {
                            self.end_line();
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn tag(&mut self, name: &[u8], opens: bool) {
        match name {
            b"b" | b"i" | b"em" | b"strong" if opens => self.emphasis += 1,
            b"b" | b"i" | b"em" | b"strong" => self.emphasis = self.emphasis.saturating_sub(1),
            b"script" | b"style" | b"title" => self.is_hidden = opens,
            [b'h', level @ b'1'..=b'6'] => {
                self.end_paragraph();
                self.open.heading = opens.then_some(usize::from(level - b'0'));
            }
            b"p" | b"hr" => self.end_paragraph(),
            b"br" | b"div" | b"tr" | b"li" | b"dt" | b"table" | b"section" => self.end_line(),
            b"a" | b"span" | b"u" => {}
            _ => self.open.text.push(' '),
        }
    }

    fn write(&mut self, text: &str, at: usize) {
        if self.is_hidden {
            return;
        }
        let so_far = self.open.text.trim_start();
        if so_far.is_empty() {
            self.open.at = at;
        }
        if self.emphasis > 0 && so_far.len() == self.open.lead.trim_start().len() {
            self.open.lead += text;
        }
        self.open.text += text;
    }

    fn end_line(&mut self) {
        if !self.open.text.trim().is_empty() {
            self.lines.push(std::mem::take(&mut self.open));
        }
    }

    fn end_paragraph(&mut self) {
        self.end_line();
        self.open.follows_gap = true;
    }
}

fn follows_blank_line(before: &str) -> bool {
    let gap = &before[before.trim_end_matches(|c: char| c.is_whitespace() || c == '>').len()..];
    gap.matches('\n').count() > 1
}
