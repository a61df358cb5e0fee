//! Blocks, statements and the texts that they print.

use super::{Parser, parse_formula};
use crate::diagnostic::{Result, Span};
use crate::fitted;
use crate::lexer::Kind;
use crate::operators::{Arithmetic, Piece};
use crate::syntax::*;

const ASSIGNMENTS: [(&str, Option<Arithmetic>); 4] = [
    ("=", None),
    ("+=", Some(Arithmetic::Add)),
    ("-=", Some(Arithmetic::Subtract)),
    ("*=", Some(Arithmetic::Multiply)),
];

const KEYWORDS: [&str; 15] = [
    "let", "var", "if", "else", "while", "for", "rounds", "return", "break", "continue", "win", "draw", "require",
    "log", "mark",
];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Result<Block> {
        let open = self.peek().span;
        self.expect("{")?;
        self.nested(false, |parser| {
            let mut block = Vec::new();
            while !parser.eat("}") {
                if parser.peek().kind == Kind::End {
                    return Err(open.error("this `{` is never closed"));
                }
                block.push(parser.statement()?);
                parser.end_line()?;
            }
            Ok(fitted(block))
        })
    }

    pub(super) fn statement(&mut self) -> Result<Statement> {
        let (first, next) = (self.peek(), self.ahead(1));
        // A keyword that is assigned to, indexed or asked for a field is just a name, and so is a `draw` from a bag.
        let used_as_name = ASSIGNMENTS.iter().any(|(symbol, _)| next.text == *symbol)
            || matches!(next.text, "." | "[") && next.span.start == first.span.end
            || (first.text, next.text) == ("draw", "(");
        let kind = if self.at_match() {
            self.arms(Self::block).map(|(subject, arms)| StatementKind::Match(subject, arms))?
        } else if first.text == "cancel" && (next.starts_line || matches!(next.text, "}" | ";")) {
            self.advance();
            StatementKind::Cancel
        } else if (first.text, next.text) == ("together", "{") {
            self.advance();
            StatementKind::Together(self.block()?)
        } else if self.in_test && self.eat_before_more("expect") {
            StatementKind::Expect(self.expression()?)
        } else if KEYWORDS.contains(&first.text) && !used_as_name {
            self.command()?
        } else {
            self.assignment()?
        };
        Ok(Statement { kind, span: self.since(first.span) })
    }

    fn command(&mut self) -> Result<StatementKind> {
        let keyword = self.advance();
        Ok(match keyword.text {
            "let" | "var" => {
                let (name, ty) = (self.name()?, self.after(":", Self::type_name)?);
                self.expect("=")?;
                StatementKind::Let { mutable: keyword.text == "var", name, ty, value: self.expression()? }
            }
            "if" => {
                let (condition, yes) = (self.expression()?, self.block()?);
                let no = self.after("else", |parser| match parser.at("if") {
                    true => Ok(vec![parser.nested(false, Self::statement)?]),
                    false => parser.block(),
                })?;
                StatementKind::If(condition, yes, no.unwrap_or_default())
            }
            "while" => StatementKind::While(self.expression()?, self.block()?),
            "for" => StatementKind::For(Box::new(self.query()?), self.block()?),
            "rounds" => {
                let limit = (!self.at("{")).then(|| self.expression()).transpose()?;
                StatementKind::Rounds(limit, self.block()?, self.after("else", Self::block)?)
            }
            "return" => StatementKind::Return((!self.at_line_end()).then(|| self.expression()).transpose()?),
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "win" => StatementKind::Win(self.expression()?),
            "draw" => StatementKind::Draw,
            "log" => StatementKind::Log(None, self.template()?),
            "require" | "mark" => {
                let subject = self.expression()?;
                self.expect(",")?;
                match keyword.text {
                    "mark" => StatementKind::Log(Some(subject), self.template()?),
                    _ => StatementKind::Require(subject, self.template()?),
                }
            }
            _ => return Err(keyword.span.error("this `else` follows no `if` or `rounds`")),
        })
    }

    fn assignment(&mut self) -> Result<StatementKind> {
        let target = self.expression()?;
        if let Some((_, operator)) = ASSIGNMENTS.into_iter().find(|(symbol, _)| self.eat(symbol)) {
            return Ok(StatementKind::Assign { target, operator, value: self.expression()? });
        }
        match &target.kind {
            ExprKind::Call(..) | ExprKind::Raise(..) => Ok(StatementKind::Evaluate(target)),
            ExprKind::Name(word) if word == "expect" => Err(target.span.error("`expect` belongs in a `test`")),
            ExprKind::Name(word) if word == "secret" => Err(target
                .span
                .error("a local name cannot be `secret`")
                .help("declare a `secret var` in `unit`, in `side` or at the top of the file, and assign to that")),
            ExprKind::Name(word) => Err(target
                .span
                .error(format!("`{word}` is not a statement"))
                .suggest(word, KEYWORDS.into_iter().chain(["raise", "cancel", "together"]))),
            ExprKind::Record(..) => Err(target.span.error("this value is not used").help("an event needs `raise`")),
            _ => Err(target
                .span
                .error("this value is not used")
                .help("`return` gives a value, `=` assigns and `==` compares")),
        }
    }

    /// Quoted text with formulas between `{` and `}`.
    pub(super) fn template(&mut self) -> Result<Vec<Piece<Expr>>> {
        if self.peek().kind != Kind::Text {
            return Err(self.expected("text in quotes"));
        }
        let token = self.advance();
        let (mut pieces, mut plain) = (Vec::new(), String::new());
        let mut characters = token.text[1..token.text.len() - 1].char_indices();
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' => plain.extend(characters.next().map(|(_, escaped)| escaped)),
                '{' => {
                    let mut braces = 1;
                    let close = characters.find(|&(_, c)| {
                        braces += i32::from(c == '{') - i32::from(c == '}');
                        braces == 0
                    });
                    let (end, _) = close.ok_or_else(|| token.span.error("a `{` in this text is never closed"))?;
                    let offset = token.span.start as usize + 1;
                    let span = Span::new(token.span.file, offset + at + 1..offset + end);
                    pieces.push(Piece::Text(std::mem::take(&mut plain)));
                    pieces.push(Piece::Value(parse_formula(self.source, span, self.depth + 1)?));
                }
                _ => plain.push(character),
            }
        }
        pieces.push(Piece::Text(plain));
        Ok(pieces)
    }

    pub(super) fn plain_text(&mut self) -> Result<String> {
        let span = self.peek().span;
        match <[_; 1]>::try_from(self.template()?) {
            Ok([Piece::Text(text)]) => Ok(text),
            _ => Err(span
                .error("only the statements `log`, `mark` and `require`, and a measure with `for`, fill in `{ }`")
                .help("write `\\{` for the brace itself")),
        }
    }
}
