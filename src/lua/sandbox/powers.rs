//! Keeps `^` away from the system's `pow`, whose last bit differs from one machine to the next.
//!
//! Lua asks no metamethod about two numbers, and it transforms constants as it compiles. So the text is rewritten: `a ^ b`
//! becomes `base(a) ^ b`, and what `base` returns has a `__pow` of ours. A `pow` of our own at link time would replace
//! that of any program that uses Loam as a library, and would depend on each platform's linker.

use crate::source::lexer::{self, Token, TokenKind};

const BASE: &str = "__loam_base";

/// `base ^ exponent`, to within the last bit.
pub fn power(base: f64, exponent: f64) -> f64 {
    // libm makes `10 ^ -5` a little less than `1e-5`. Its whole powers are exact, so their reciprocals round rightly.
    if exponent < 0.0 && exponent.fract() == 0.0 && base.fract() == 0.0 {
        let whole = libm::pow(base, -exponent);
        if whole.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64 {
            return 1.0 / whole;
        }
    }
    libm::pow(base, exponent)
}

/// A chunk that takes the function `base` and returns `code` as a function, with every token on its old line. It is
/// `None` if the code needs no change. The code must be valid Lua.
pub fn rerouted(code: &str) -> Option<String> {
    if !code.contains('^') {
        return None;
    }
    let mut tokens = lexer::tokens(code);
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let mut text = format!("local {BASE} = ... return function(...) ");
    let mut copied = 0;
    let mut is_changed = false;
    // `^` binds tighter than any other operator, so its base is all that follows the last operator, keyword or comma
    // inside the same brackets. `operand` is where that starts in `text`, and `outer` has the same for each bracket that
    // is still open.
    let mut operand = None;
    let mut outer = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        text.push_str(&code[copied..token.span.start]);
        copied = token.span.start;
        match token.of(code) {
            "(" | "[" | "{" => outer.push(operand.take().unwrap_or(text.len())),
            ")" | "]" | "}" => operand = outer.pop(),
            "^" => {
                if let Some(start) = operand.take().filter(|_| !is_square(code, &tokens[index + 1..])) {
                    text.insert_str(start, &format!(" {BASE}("));
                    text.push(')');
                    is_changed = true;
                }
            }
            _ if is_in_operand(code, token) => operand = operand.or(Some(text.len())),
            _ => operand = None,
        }
    }
    is_changed.then(|| text + &code[copied..] + "\nend")
}

/// Whether the exponent that these tokens begin with is 2. For that, Lua multiplies, which is exact and much faster.
fn is_square(code: &str, exponent: &[Token]) -> bool {
    let word = |index: usize| exponent.get(index).map(|token| token.of(code));
    word(0) == Some("2") && word(1) != Some("^")
}

/// Whether a token is a value, or joins a value to its field or method.
fn is_in_operand(code: &str, token: &Token) -> bool {
    matches!(token.kind, TokenKind::Name | TokenKind::Number | TokenKind::String)
        || matches!(token.of(code), "true" | "false" | "nil" | "..." | "." | ":")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_of_ten_are_the_numbers_that_people_write() {
        for exponent in -15..=22 {
            assert_eq!(Ok(power(10.0, exponent.into())), format!("1e{exponent}").parse());
        }
        assert_eq!([power(-2.0, -3.0), power(2.0, -1074.0), power(0.0, -1.0)], [-0.125, 5e-324, f64::INFINITY]);
    }

    /// `«` and `»` mark each base.
    #[test]
    fn wraps_each_base_and_nothing_in_a_string_or_a_comment() {
        for marked in [
            "x = -«a»^-«b»^c + «2»^«2 »^ 3 * d^2",
            "x = «a.b:c 'd' { «e»^3 }[«f»^3](«g»^3, h) »^ i",
            "return«(«a»^b)»^c, not «nil»^a, a..«b»^c, «...»^a",
            "x = «1e-3»^a, 0xe-«1»^a, «0x.1P+2»^a, a.. «.5E+1»^a, «3.»^a, e-«e»^a",
            "x = «'é^\\'^'»^a .. «\"'\\\\\"»^a, «[==[^]]^]==]»^a, «t[ [[^]] ]»^a",
            "x = --[[ a^b ]] «a -- c^d 'é\n --[=[\n^]=] »^ b --[ e^f",
            "x = «f(function() local a <const> = «b»^c return a end)»^d, function() end^a",
            "x = «'a\\z\n ^b\\\r\n^c'»^d -- e^f\r+ «g»^h -- the end",
            "for i = «a»^b, «c»^d do goto e ::e:: end repeat until «ending»^«a»^2.5",
        ] {
            let code = marked.replace(['«', '»'], "");
            mlua::Lua::new().load(&code).into_function().unwrap();
            let wrapped = marked.replace('«', " __loam_base(").replace('»', ")");
            assert_eq!(rerouted(&code), Some(format!("local __loam_base = ... return function(...) {wrapped}\nend")));
        }
        assert_eq!(rerouted("x = a ^ 2 .. ('^'):find '^a' -- a^b"), None);
    }
}
