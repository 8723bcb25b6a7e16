//! Narrows calls. A function that the file does not define must be in the formats' own library.
//!
//! ```before
//! int getchar(void), putchar(int);
//! int echo(void) { return putchar(getchar()); }
//! ```
//! ```after
//! f_echo [0]
//!   var t0
//!   var t1
//!   t0 = call f_getch
//!   t1 = t0
//!   param t0
//!   call f_putch
//!   return t1
//! end f_echo
//! ```

use smol_str::SmolStr;

use super::{Narrowed, Narrower, STRUCT_RESULT};
use crate::course::program::{Statement, Value, Variable};
use crate::ir::{Call, Callee};

impl Narrower<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Narrowed {
        let Callee::Direct(global) = call.callee else {
            return Err("a call through a pointer".into());
        };

        let mut arguments = Vec::new();
        for &argument in &call.arguments {
            arguments.push(self.value(argument)?);
        }
        let result = match *call.results {
            [] => None,
            [result] => Some(self.reg(result)?),
            _ => return Err(STRUCT_RESULT.into()),
        };

        let callee = &self.ir.globals[global];
        if !callee.is_defined {
            return self.call_library(&callee.name, arguments, result);
        }

        let name = callee.name.clone();
        self.push(Statement::Call {
            result,
            name,
            arguments,
        });
        Ok(())
    }

    fn call_library(
        &mut self,
        source_name: &str,
        mut arguments: Vec<Value>,
        mut result: Option<Variable>,
    ) -> Narrowed {
        let Some(name) = library_name(source_name) else {
            return Err(format!(
                "a call of `{source_name}`, which its library lacks"
            ));
        };
        if name != source_name && self.symbols.functions.contains(name) {
            return Err(format!(
                "a call of `{source_name}` in a program that has its own `{name}`"
            ));
        }

        let is_timer = name.starts_with("_sysy_");
        if is_timer && arguments.is_empty() {
            arguments.push(self.line_number());
        }

        // Only the library's functions for input have a result. C's `putchar` returns its argument.
        let has_result = name.starts_with("get");
        if !has_result && let Some(to) = result.take() {
            let first_argument = arguments.first().copied().unwrap_or(Value::ZERO);
            self.push(Statement::Copy(to, first_argument));
        }

        let name = SmolStr::new_static(name);
        self.push(Statement::Call {
            result,
            name,
            arguments,
        });
        Ok(())
    }
}

/// What the formats call a library function, if they have it.
fn library_name(source_name: &str) -> Option<&'static str> {
    match source_name {
        "getint" => Some("getint"),
        "getch" | "getchar" => Some("getch"),
        "getarray" => Some("getarray"),
        "putint" => Some("putint"),
        "putch" | "putchar" => Some("putch"),
        "putarray" => Some("putarray"),
        "starttime" | "_sysy_starttime" => Some("_sysy_starttime"),
        "stoptime" | "_sysy_stoptime" => Some("_sysy_stoptime"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::course::Format;
    use crate::course::testing::check_example;

    #[test]
    fn example() {
        check_example(Format::Eeyore, file!());
    }
}
