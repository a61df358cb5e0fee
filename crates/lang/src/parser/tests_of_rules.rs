//! `test "…" { … }`: the lines that set a fight up, and then statements.

use super::Parser;
use crate::datum::Datum;
use crate::diagnostic::{Result, Span};
use crate::lexer::Kind;
use crate::syntax::{ExprKind, FixedRoll, Test, TestPart};

impl Parser<'_> {
    pub(super) fn test(&mut self) -> Result<Test> {
        let name = self.quoted_name()?;
        let parts = self.libraries_of_tests.iter().copied().map(TestPart::Library).collect();
        let mut test = Test { name: name.text, span: name.span, parts, rolls: Vec::new(), body: Vec::new() };
        let open = self.peek().span;
        self.expect("{")?;
        self.in_test = true;
        let lines = self.nested(false, |parser| {
            while !parser.eat("}") {
                if parser.peek().kind == Kind::End {
                    return Err(open.error("this `{` is never closed"));
                }
                parser.add_to_test(&mut test)?;
                parser.end_line()?;
            }
            Ok(())
        });
        self.in_test = false;
        lines.map(|()| test)
    }

    fn add_to_test(&mut self, test: &mut Test) -> Result<()> {
        let start = self.peek().span;
        if self.eat_before_more("rolls") {
            test.rolls.push(self.fixed_roll()?);
            while self.eat(",") {
                test.rolls.push(self.fixed_roll()?);
            }
            return Ok(());
        }
        match self.test_part()? {
            Some(_) if !test.body.is_empty() => {
                return Err(self.since(start).error("this sets the test up, so it goes above the statements"));
            }
            Some(part) => test.parts.push(part),
            None => test.body.push(self.statement()?),
        }
        Ok(())
    }

    fn test_part(&mut self) -> Result<Option<TestPart>> {
        Ok(Some(if self.eat_before_more("unit") {
            let name = self.name()?;
            self.expect("in").map_err(|error| error.help("write `unit knight in heroes = { health = 10 }`"))?;
            TestPart::Unit { name, side: self.name()?, stats: self.scenario_value()? }
        } else if self.eat_before_more("param") {
            TestPart::Param(self.name()?, self.scenario_value()?)
        } else if self.eat_before_more("side") {
            TestPart::Side(self.name()?, self.scenario_value()?)
        } else if let Some(library) = self.library_of_tests() {
            TestPart::Library(library)
        } else {
            return Ok(None);
        }))
    }

    /// The name in `library "…"`, if that comes next.
    pub(super) fn library_of_tests(&mut self) -> Option<Span> {
        (self.ahead(1).kind == Kind::Text && self.eat("library")).then(|| self.advance().span)
    }

    /// `=` and a value as a scenario writes it. It ends with its line, once its brackets are closed.
    pub(super) fn scenario_value(&mut self) -> Result<Span> {
        self.expect("=")?;
        let (start, mut open) = (self.peek().span, 0);
        loop {
            let token = self.advance();
            match token.text {
                "" => return Err(start.error("this value is never closed")),
                "{" | "[" => open += 1,
                "}" | "]" => open -= 1,
                _ => {}
            }
            if open <= 0 && self.at_line_end() {
                return Ok(self.since(start));
            }
        }
    }

    fn fixed_roll(&mut self) -> Result<(FixedRoll, Span)> {
        let (start, sign) = (self.peek().span, if self.eat("-") { -1 } else { 1 });
        let value = self.range_end()?;
        let roll = match value.kind {
            ExprKind::Literal(Datum::Int(value)) => FixedRoll::Number(sign * value),
            ExprKind::Literal(Datum::Bool(succeeds)) if sign == 1 => FixedRoll::Chance(succeeds),
            _ => return Err(value.span.error("a roll is a whole number, or `true` or `false` for a chance")),
        };
        Ok((roll, self.since(start)))
    }
}
