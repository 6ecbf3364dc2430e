//! `map()`: a user's OpenCL C expression as one more step.

use super::operand::Operand;
use crate::array::backend::opencl::build_trial;
use crate::array::backend::opencl::codegen::custom_function;
use crate::array::ir::{Array, Custom, Function, dtype};
use crate::cl::{Error, Result};
use crate::runtime::{Lru, Session};
use crate::types::{Number, Scalar, check_identifier, excerpt};
use std::cell::RefCell;
use std::rc::Rc;

const MAX_LENGTH: usize = 4096;
const MAX_NESTING: usize = 64;
const MAX_OPERANDS: usize = 16;
const MAX_ANSWERS: usize = 512;

thread_local! {
    /// The answers of `Custom::gives_floats`, each of which has cost a wait for the device.
    static GIVES_FLOATS: RefCell<Lru<Rc<Custom>, bool>> = RefCell::default();
}

/// Passes only text that cannot leave its parentheses.
pub fn check_expression(text: &[u8]) -> Result<String> {
    let refuse = |rule: &str| Err(Error::value("expression", format!("must {rule}, {} given", excerpt(text))));
    if text.len() > MAX_LENGTH || text.trim_ascii().is_empty() {
        return refuse(&format!("be 1 to {MAX_LENGTH} bytes long"));
    }
    let expression = String::from_utf8_lossy(text).replace(['\r', '\n', '\t'], " ");
    let allowed = |c: char| c.is_ascii_alphanumeric() || " _.,()+-*/%<>=!&|^~?:".contains(c);
    let spelled_otherwise = ["/*", "//", "<%", "%>", "%:", "<:", ":>", "??"];
    let mut words = expression.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let has_directive = words.any(|word| ["Pragma", "pragma", "asm"].contains(&word.trim_matches('_')));
    if !expression.chars().all(allowed)
        || has_directive
        || spelled_otherwise.iter().any(|mark| expression.contains(mark))
    {
        return refuse("be one expression, with no statement, comment, string, index or directive");
    }
    let depth = expression.bytes().try_fold(0_usize, |depth, byte| match byte {
        b'(' => Some(depth + 1).filter(|depth| *depth <= MAX_NESTING),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth != Some(0) {
        return refuse(&format!("balance its parentheses, at most {MAX_NESTING} deep"));
    }
    Ok(expression)
}

impl Custom {
    /// Among doubles a literal such as `0.5f` loses its suffix, since `max(x, 0.5f)` would match no overload.
    pub(in crate::array) fn new(expression: String, parameters: Vec<(String, Scalar)>, result: Scalar) -> Self {
        let mut floats = parameters.iter().map(|(_, dtype)| *dtype).filter(|dtype| dtype::is_float(*dtype)).peekable();
        let are_doubles = floats.peek().is_some() && floats.all(|dtype| dtype == Scalar::Double);
        let expression = if are_doubles { without_float_suffixes(&expression) } else { expression };
        Self { expression, parameters, result }
    }

    /// Whether C gives an expression of integers a floating type, as it does `cents * 1.19`.
    fn gives_floats(&self, session: &Rc<Session>) -> Result<bool> {
        let is_operand = |word: &str| self.parameters.iter().any(|(name, _)| name == word);
        let is_integer = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        let mut words = self.expression.split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
        if words.all(|word| is_operand(word) || is_integer(word)) {
            return Ok(false);
        }
        // The device is asked. The conditional has the expression's type, and only a float keeps half of 1.
        let expression = format!("(1 ? 1 : ({})) / 2", self.expression);
        let question = Rc::new(Self { expression, parameters: self.parameters.clone(), result: Scalar::Bool });
        if let Some(answer) = GIVES_FLOATS.with_borrow_mut(|answers| answers.get(&question)) {
            return Ok(answer);
        }
        let ones = self.parameters.iter().map(|(_, dtype)| Array::constant(session, *dtype, &[], Number::Int(1)));
        let ones = ones.collect::<Result<Vec<_>>>()?;
        let asked = Array::apply(Function::Custom(question.clone()), Scalar::Bool, &ones.iter().collect::<Vec<_>>())?;
        let answer = asked.only_integer()? != 0;
        GIVES_FLOATS.with_borrow_mut(|answers| answers.insert(question, answer, 1, MAX_ANSWERS));
        Ok(answer)
    }
}

fn without_float_suffixes(expression: &str) -> String {
    let is_between_words = |c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c);
    let without_suffix = |piece: &str| {
        let word = piece.trim_end_matches(is_between_words);
        let is_number = |digits: &&str| !digits.starts_with(char::is_alphabetic) && digits.parse::<f64>().is_ok();
        let digits = word.strip_suffix(['f', 'F']).filter(is_number);
        [digits.unwrap_or(word), &piece[word.len()..]].concat()
    };
    expression.split_inclusive(is_between_words).map(without_suffix).collect()
}

impl Array {
    pub fn map(expression: &[u8], operands: &[(&[u8], Operand)], dtype: Option<Scalar>) -> Result<Rc<Self>> {
        let expression = check_expression(expression)?;
        let first = operands.iter().find_map(|(_, operand)| operand.array()).filter(|_| operands.len() <= MAX_OPERANDS);
        let rule = format!("must hold at least one NDArray, and at most {MAX_OPERANDS} values");
        let session = &first.ok_or_else(|| Error::value("operands", rule))?.session;
        let common = Operand::common_type(session, &operands.iter().map(|(_, operand)| operand).collect::<Vec<_>>());
        let (mut arrays, mut parameters) = (Vec::new(), Vec::new());
        for (name, operand) in operands {
            // Floats all get one type, since `fmax()` of a float and a double would match no overload.
            let own = operand.array().map(|array| array.dtype).filter(|own| !dtype::is_float(*own));
            let array = operand.typed(session, own.unwrap_or(common))?;
            parameters
                .push((check_identifier("operands", name).map_err(|invalid| invalid.within("key"))?, array.dtype));
            arrays.push(array);
        }
        let mut custom = Custom::new(expression, parameters, dtype.unwrap_or(common));
        session.check_supports(custom.result)?;
        if let Some(complex) = [common, custom.result].into_iter().find(|dtype| dtype::is_complex(*dtype)) {
            return Err(dtype::unsupported("an expression", complex, "; use real() and imag()"));
        }
        // So that a mistake is this call's error and not that of some later one.
        build_trial(session, &custom_function(&custom, "trial_expression", None))?;
        if dtype.is_none() && !dtype::is_float(common) && custom.gives_floats(session)? {
            custom.result = session.supported(dtype::elementwise_float(&[common]));
        }
        let result = custom.result;
        Self::apply(Function::Custom(Rc::new(custom)), result, &arrays.iter().collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_literal_loses_its_suffix() {
        assert_eq!(without_float_suffixes("max(x2f, .5f)*1e-3F+0x1f+inff"), "max(x2f, .5)*1e-3+0x1f+inff");
    }

    #[test]
    fn nothing_leaves_the_parentheses() {
        for text in
            ["a); b = (1", "a) + (b", "a /* ", "a //", "({a;})", "a\n#error", "a %> <%", "'a'", "a\\", "", "p[1]"]
        {
            assert!(check_expression(text.as_bytes()).is_err(), "{text}");
        }
        for text in ["asm(a)", "__asm__ (a)", "1+__asm(a)", "_Pragma(a)"] {
            assert!(check_expression(text.as_bytes()).is_err(), "{text}");
        }
        assert!(check_expression(b"plasma * spasm_Pragma").is_ok());
        assert!(check_expression(b"a > 0 ? hypot(a, 1.5f) : -(b % 2)").is_ok());
    }
}
