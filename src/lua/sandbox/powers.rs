//! Keeps `^` away from the system's `pow`, whose last bit differs from one machine to the next.
//!
//! Lua asks no metamethod about two numbers, and it transforms constants as it compiles. So the text is rewritten: `a ^ b`
//! becomes `base(a) ^ b`, and what `base` returns has a `__pow` of ours. A `pow` of our own at link time would replace
//! that of any program that uses Loam as a library, and would depend on each platform's linker.

const BASE: &str = "__loam_base";
/// Lua's keywords, but for the three that are values.
const KEYWORDS: [&str; 19] = [
    "and", "break", "do", "else", "elseif", "end", "for", "function", "goto", "if", "in", "local", "not", "or",
    "repeat", "return", "then", "until", "while",
];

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
    let mut text = format!("local {BASE} = ... return function(...) ");
    let mut is_changed = false;
    // `^` binds tighter than any other operator, so its base is all that follows the last operator, keyword or comma
    // inside the same brackets. These are where that starts in `text`: here, and in each bracket further out.
    let mut operand = None;
    let mut outer = Vec::new();
    let mut tokens = tokens(code);
    while let Some(token) = tokens.next() {
        match token {
            _ if is_blank(token) => {}
            "(" | "[" | "{" => outer.push(operand.take().unwrap_or(text.len())),
            ")" | "]" | "}" => operand = outer.pop(),
            "^" => {
                if let Some(start) = operand.take().filter(|_| !is_square(tokens.clone())) {
                    text.insert_str(start, &format!(" {BASE}("));
                    text.push(')');
                    is_changed = true;
                }
            }
            _ if is_in_operand(token) => operand = operand.or(Some(text.len())),
            _ => operand = None,
        }
        text.push_str(token);
    }
    is_changed.then(|| text + "\nend")
}

/// Whether the exponent that these tokens begin with is 2. For that, Lua multiplies, which is exact and much faster.
fn is_square<'a>(tokens: impl Iterator<Item = &'a str>) -> bool {
    let mut tokens = tokens.filter(|token| !is_blank(token));
    tokens.next() == Some("2") && tokens.next() != Some("^")
}

fn is_blank(token: &str) -> bool {
    token.starts_with("--") || token.starts_with(char::is_whitespace)
}

fn is_in_operand(token: &str) -> bool {
    let is_value = token.starts_with(|c: char| c.is_ascii_alphanumeric() || "_\"'[".contains(c));
    is_value && !KEYWORDS.contains(&token) || matches!(token, "." | ":" | "...")
}

/// Comments, strings, numbers, words, `..` and `...`, and every other character by itself.
fn tokens(mut code: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let length = match code.as_bytes() {
            [] => return None,
            [b'-', b'-', ..] => long_bracket(&code[2..]).map(|length| 2 + length).or_else(|| code.find(['\n', '\r'])),
            [b'[', ..] => long_bracket(code).or(Some(1)),
            [b'"' | b'\'', ..] => quoted(code.as_bytes()),
            [b'0'..=b'9', ..] => number(code.as_bytes()),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => code.find(|c: char| !c.is_ascii_alphanumeric() && c != '_'),
            [b'.', b'.', b'.', ..] => Some(3),
            [b'.', b'.', ..] => Some(2),
            _ => Some(code.ceil_char_boundary(1)),
        };
        let token;
        (token, code) = code.split_at(length.unwrap_or(code.len()));
        Some(token)
    })
}

/// The length of the `[[...]]` or `[=[...]=]` that the code begins with, if it does.
fn long_bracket(code: &str) -> Option<usize> {
    let level = code.strip_prefix('[')?.find(|c| c != '=').filter(|&level| code.as_bytes()[1 + level] == b'[')?;
    let closing = format!("]{}]", "=".repeat(level));
    Some(code.find(&closing)? + closing.len())
}

fn quoted(code: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *code.get(at)? != code[0] {
        at += if code[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// A number's length, unless it reaches the end of the code. A sign after the exponent's letter is a part of it.
fn number(code: &[u8]) -> Option<usize> {
    let exponent = if matches!(code, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    (1..code.len()).find(|&at| match code[at] {
        b'+' | b'-' => code[at - 1].to_ascii_lowercase() != exponent,
        other => !other.is_ascii_alphanumeric() && other != b'.',
    })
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
