//! Reads the text of a data transform.

use super::{Operator, Term};
use crate::prelude::*;

/// How deeply parentheses and signs may nest.
const MAX_DEPTH: usize = 200;

/// The terms of `text`, with each operator after its operands.
pub(super) fn parse(text: &[u8]) -> Result<Vec<Term>> {
    let mut parser = Parser { rest: text.trim_ascii(), terms: Vec::new() };
    parser.sum(0)?;
    if parser.rest.is_empty() { Ok(parser.terms) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    rest: &'a [u8],
    terms: Vec<Term>,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        taken
    }

    fn accept(&mut self, sign: u8) -> bool {
        self.rest.first() == Some(&sign) && !self.take(1).is_empty()
    }

    fn unexpected(&self) -> Error {
        let rest = h5x_core::printable(self.rest);
        error!(ARGS, BADVALUE, "error parsing data transform expression at \"{rest}\"")
    }

    fn chain(
        &mut self,
        operators: [(u8, Operator); 2],
        operand: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.accept(*sign)) {
            operand(self)?;
            self.terms.push(Term::Operator(operator));
        }
        Ok(())
    }

    fn sum(&mut self, depth: usize) -> Result<()> {
        self.chain([(b'+', Operator::Add), (b'-', Operator::Subtract)], |parser| {
            let operators = [(b'*', Operator::Multiply), (b'/', Operator::Divide)];
            parser.chain(operators, |parser| parser.factor(depth))
        })
    }

    fn factor(&mut self, depth: usize) -> Result<()> {
        ensure!(depth < MAX_DEPTH, ARGS, BADVALUE, "the data transform is nested too deeply");
        if self.accept(b'(') {
            self.sum(depth + 1)?;
            return if self.accept(b')') { Ok(()) } else { Err(self.unexpected()) };
        }
        if self.accept(b'+') {
            return self.factor(depth + 1);
        }
        if self.accept(b'-') {
            self.terms.push(Term::Integer(0));
            self.factor(depth + 1)?;
            self.terms.push(Term::Operator(Operator::Subtract));
            return Ok(());
        }
        let term = if self.rest.first().is_some_and(u8::is_ascii_alphabetic) {
            self.take(self.rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
            Term::Value
        } else {
            self.number().ok_or_else(|| self.unexpected())?
        };
        self.terms.push(term);
        Ok(())
    }

    fn number(&mut self) -> Option<Term> {
        let belongs = |&(at, byte): &(usize, &u8)| match byte {
            b'+' | b'-' => self.rest[..at].last().is_some_and(|last| b"eE".contains(last)),
            _ => b"0123456789.eE".contains(byte),
        };
        let length = self.rest.iter().enumerate().take_while(belongs).count();
        let text = str::from_utf8(&self.rest[..length]).ok()?;
        let term =
            text.parse().map(Term::Integer).or_else(|_| text.parse().map(Term::Float)).ok()?;
        self.take(length);
        Some(term)
    }
}
