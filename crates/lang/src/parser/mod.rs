//! A recursive-descent parser. This file holds its cursor over the lexer's tokens.
//!
//! The grammar goes from the outside in: a file is `items`, whose bodies are `statements`, which hold `expressions`.
//! Other items are in `traits`, in `reports`, which say what a report shows, and in `tests_of_rules`.

mod expressions;
mod items;
mod presentation;
mod reports;
mod statements;
mod tests_of_rules;
mod traits;

use crate::diagnostic::{Diagnostic, FileId, Result, Span};
use crate::fitted;
use crate::lexer::{self, Kind, Token};
use crate::syntax::{Expr, Module, Name};

/// The newest format of rules files that this version reads.
pub const FORMAT: i64 = 1;
const LARGEST_FILE: usize = 1 << 20;
/// Later stages recurse over the tree, so its depth is bounded here.
const DEEPEST: usize = 150;

pub fn parse(source: &str, file: FileId) -> Result<Module> {
    if source.len() > LARGEST_FILE {
        return Err(Span::new(file, 0..0).error("a rules file may be at most 1 MB"));
    }
    Parser::new(source, Span::new(file, 0..source.len()), 0)?.module()
}

/// Parses the part of `source` that `span` covers as one expression.
pub(crate) fn parse_formula(source: &str, span: Span, depth: usize) -> Result<Expr> {
    let mut parser = Parser::new(source, span, depth)?;
    parser.bracketed = true;
    let formula = parser.expression()?;
    if parser.peek().kind == Kind::End { Ok(formula) } else { Err(parser.expected("the end of the formula")) }
}

/// Parses a formula, and the condition after `given` with the span of all its text. Elsewhere, `given` is a plain name.
pub(crate) fn parse_measure(source: &str, span: Span) -> Result<(Expr, Option<(Expr, Span)>)> {
    let mut parser = Parser::new(source, span, 0)?;
    parser.bracketed = true;
    let (formula, given) = parser.measure()?;
    if parser.peek().kind == Kind::End { Ok((formula, given)) } else { Err(parser.expected("the end of the formula")) }
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    /// Inside `( )` and `[ ]` a line break does not end an expression.
    bracketed: bool,
    /// Only there is `expect` a statement.
    in_test: bool,
    /// The file names of each `test library` so far.
    libraries_of_tests: Vec<Span>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, span: Span, depth: usize) -> Result<Self> {
        let (tokens, libraries_of_tests) = (lexer::tokens(source, span)?, Vec::new());
        Ok(Self { source, tokens, position: 0, depth, bracketed: false, in_test: false, libraries_of_tests })
    }

    fn measure(&mut self) -> Result<(Expr, Option<(Expr, Span)>)> {
        let (formula, mut given) = (self.expression()?, None);
        if self.eat("given") {
            let start = self.peek().span;
            given = Some((self.expression()?, self.since(start)));
        }
        Ok((formula, given))
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        token
    }

    /// The span from `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position.saturating_sub(1)].span)
    }

    fn at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        self.position += usize::from(found);
        found
    }

    /// Two words on one line, which are a keyword only together.
    fn eat_both(&mut self, first: &str, second: &str) -> bool {
        let found = self.at(first) && self.ahead(1).text == second && !self.ahead(1).starts_line;
        self.position += 2 * usize::from(found);
        found
    }

    /// A word that is a keyword only if more follows on its line, and that is not how a name goes on.
    fn eat_before_more(&mut self, keyword: &str) -> bool {
        let next = self.ahead(1);
        let goes_on_as_name = matches!(next.text, ":" | "=" | "+=" | "-=" | "*=" | "." | "," | "}");
        !next.starts_line && !goes_on_as_name && self.eat(keyword)
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end".to_owned() } else { format!("`{}`", token.text) };
        let error = token.span.error(format!("expected {what}, found {found}"));
        match token.text {
            "=" if self.tokens[self.position.saturating_sub(1)].text == "/" => error.help("write `x = x / y`"),
            "=" => error.help("`==` compares and `=` assigns"),
            ":" => error.help("a block goes between `{` and `}`"),
            "*" if self.tokens[self.position.saturating_sub(1)].text == "*" => error.help("a power is `pow(x, n)`"),
            _ if what == "a name" && token.kind == Kind::Dice => error.help("this reads as dice, so pick another name"),
            "given" | "if" | "when" | "where" if what == "the end of the formula" => {
                error.help("a measure may end with one condition, as in `Hero.health given Hero.alive and rounds < 5`")
            }
            _ if what == "the end of the formula" && token.kind == Kind::Number => {
                error.help("a name with spaces goes in quotes, as in `'Dire Wolf'.alive`")
            }
            _ => error,
        }
    }

    fn name(&mut self) -> Result<Name> {
        if self.peek().kind != Kind::Word {
            return Err(self.expected("a name"));
        }
        let token = self.advance();
        Ok(Name { text: token.text.to_owned(), span: token.span })
    }

    /// Parses `part` if `keyword` comes next.
    fn after<T>(&mut self, keyword: &str, part: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.eat(keyword).then(|| part(self)).transpose()
    }

    fn at_line_end(&self) -> bool {
        self.peek().starts_line || self.at("}") || self.at(";")
    }

    fn end_line(&mut self) -> Result<()> {
        if self.eat(";") || self.at_line_end() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let error = self.peek().span.error(format!("this nests more than {DEEPEST} levels deep"));
            return Err(error.help("move a part of it into a function or a `let`"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, bracketed: bool, part: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.depth, self.bracketed);
        self.bracketed = bracketed;
        self.deepen()?;
        let result = part(self);
        (self.depth, self.bracketed) = outer;
        result
    }

    /// One item or more, with commas between them.
    fn some<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Entries up to `close`, each ended by a comma. Between braces, `;` or a line break does too.
    fn entries<T>(&mut self, close: &str, mut entry: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.nested(close != "}", |parser| {
            let mut entries = Vec::new();
            while !parser.eat(close) {
                entries.push(entry(parser)?);
                let next = parser.peek();
                if !(parser.eat(",")
                    || close == "}" && parser.eat(";")
                    || next.text == close
                    || next.starts_line && close == "}" && next.kind != Kind::End)
                {
                    return Err(parser.expected(&format!("`,` or `{close}`")));
                }
            }
            Ok(fitted(entries))
        })
    }
}
