//! Declares functions, and puts replacements in the place of what they replace.

use super::checker::{Checker, Definition};
use crate::diagnostic::Result;
use crate::rules::Function;
use crate::syntax::{self, Name};
use crate::types::Type;

impl<'a> Checker<'a> {
    pub fn declare_function(&mut self, syntax: &'a syntax::Function) -> Result<()> {
        let (body, name) = (self.body(), &syntax.name);
        let parameters = syntax.parameters.iter().map(|(name, ty)| Ok((name.text.clone(), body.resolve_type(ty)?)));
        let function = Function {
            name: name.text.clone(),
            parameters: parameters.collect::<Result<_>>()?,
            returns: syntax.returns.as_ref().map_or(Ok(Type::Nothing), |ty| body.resolve_type(ty))?,
            open: syntax.open || syntax.replaces,
            doc: syntax.doc.clone(),
            span: name.span,
            ..Function::default()
        };
        let added = self.rules.functions.len();
        let replaced = self.replaced_by(&function, syntax)?;
        self.rules.functions.push(function);
        self.definitions.push(Definition { module: self.module, syntax, base: replaced.map(|_| added) });
        let Some(old) = replaced else {
            return self.rules.names.functions.declare(&name.text, self.origin(name), added);
        };
        // The new function takes the old one's number, so that every caller gets it.
        self.rules.functions.swap(old, added);
        self.definitions.swap(old, added);
        self.rules.functions[added].open = false;
        Ok(())
    }

    fn replaced_by(&self, function: &Function, syntax: &syntax::Function) -> Result<Option<usize>> {
        if !syntax.replaces {
            return Ok(None);
        }
        let (Name { text, span }, names) = (&syntax.name, &self.rules.names);
        let open = self.rules.functions.iter().filter(|function| function.open).map(|function| function.name.as_str());
        let Some((_, id)) = names.modules.resolve(self.module, (text, *span), names.functions.get(text))? else {
            let error = span.error(format!("there is no `{text}` to replace")).suggest(text, open);
            return Err(self.body().or_out_of_sight(error, names.functions.origins(text)));
        };
        let old = &self.rules.functions[id];
        if !old.open {
            return Err(span.error(format!("`{text}` is not `open`, so it cannot be replaced")).suggest("", open));
        }
        let types = |function: &Function| function.parameters.iter().map(|(_, ty)| ty.clone()).collect::<Vec<_>>();
        if types(old) != types(function) || old.returns != function.returns {
            let error = span.error(format!("this does not take and give the same types as the `{text}` it replaces"));
            return Err(error.help(format!("that one is `{}`", self.rules.signature(old))));
        }
        Ok(Some(id))
    }
}
