//! The second pass over a source, which collects whatever may state the size of an array.
//!
//! Most files of a tree are only searched for arrays, so this pass waits until it is needed.

use super::Source;
use super::branch::Branches;
use super::call::SizeArgument;
use super::constant::Constants;
use super::declaration::ForwardDeclaration;
use super::lexer::{Kind, Lexer, Lines};
use super::statement::Statement;

/// The constants, declarations and calls of one file.
#[derive(Default)]
pub(super) struct SizeFacts {
    pub constants: Constants,
    pub declarations: Vec<ForwardDeclaration>,
    pub arguments: Vec<SizeArgument>,
}

impl SizeFacts {
    pub fn read(source: &Source) -> Self {
        let (mut lexer, mut lines) = (Lexer::new(&source.text, 0), Lines::new(&source.text));
        let (mut facts, mut branches) = (Self::default(), Branches::default());
        let mut statement = Statement::default();
        let lists = source.arrays.iter().filter_map(|array| Some((&array.span, array.shape?)));
        let mut lists = lists.peekable();
        // Before this offset the text is an array's values, and only its directives matter.
        let mut values_end = 0;

        while let Some(token) = lexer.next() {
            let branch = &branches.current;
            if let Kind::Mark(mark @ (b'=' | b',' | b'{')) = token.kind
                && token.start >= values_end
                && let Some(name) = statement.last().filter(|name| name.kind == Kind::Word)
            {
                facts.constants.read(name, mark, lexer.clone().code(), branch, &mut lines);
            }
            match token.kind {
                Kind::Comment => {}
                Kind::Directive => {
                    if let Some((name, definition)) = token.macro_definition() {
                        facts.constants.define(&name, definition, branch, &mut lines);
                    }
                    branches.follow(&token);
                }
                _ if token.start < values_end => {}
                Kind::Mark(b'{') => {
                    let starts_here = |start| start == source.unit_size * token.end();
                    if let Some((span, shape)) = lists.next_if(|(span, _)| starts_here(span.start))
                    {
                        values_end = span.end / source.unit_size;
                        if !shape.has_directives {
                            lexer.skip_to(values_end);
                        }
                    }
                    statement.clear();
                }
                Kind::Mark(b'}') => statement.clear(),
                Kind::Mark(b';') => {
                    let declared = ForwardDeclaration::read(&statement, branch, &mut lines);
                    facts.declarations.extend(declared);
                    statement.clear();
                }
                Kind::Mark(b',') => {
                    let rest = lexer.clone().code();
                    facts
                        .arguments
                        .extend(SizeArgument::read(&statement, rest, branch, &mut lines));
                    statement.push(token);
                }
                _ => statement.push(token),
            }
        }
        facts
    }
}
