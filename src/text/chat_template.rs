//! Renders a model's chat template, in the Jinja environment that transformers gives it.

use super::definition::Config;
use anyhow::{Result, bail};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Kwargs;
use minijinja::{Environment, Error, ErrorKind, Value};

/// The steps that one rendering may take. A template comes with a model, and could loop for hours.
const FUEL: u64 = 50_000_000;

pub(super) struct ChatTemplate {
    environment: Environment<'static>,
}

impl ChatTemplate {
    /// Compiles the template of `chat_template.jinja`, or else the one in `config`.
    pub fn new(file: Option<&str>, config: &Config) -> Result<Self> {
        let Some(source) = file.or_else(|| template_in(config)) else {
            bail!("there is none in chat_template.jinja or tokenizer_config.json beside the tokenizer");
        };
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        environment.set_fuel(Some(FUEL));
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_filter("tojson", to_json);
        environment.add_function("raise_exception", raise_exception);
        environment.add_function("strftime_now", |format: &str| crate::os::format_local_time(format));
        for role in config.0.keys().filter(|setting| setting.ends_with("_token")) {
            if let Some(token) = config.token(role) {
                environment.add_global(role.clone(), token.to_owned());
            }
        }
        environment.add_template_owned("chat template", without_generation_tags(source))?;
        Ok(Self { environment })
    }

    pub fn render(&self, messages: Value, add_generation_prompt: bool) -> Result<String> {
        let variables = Value::from_pairs([
            ("messages", messages),
            ("add_generation_prompt", add_generation_prompt.into()),
            ("tools", ().into()),
            ("documents", ().into()),
        ]);
        Ok(self.environment.get_template("chat template")?.render(variables)?)
    }
}

/// Returns the setting `chat_template`, which is one template or a list of named ones.
fn template_in(config: &Config) -> Option<&str> {
    let setting = config.0.get("chat_template")?;
    let Some(templates) = setting.as_array() else { return setting.as_str() };
    let default = templates.iter().find(|template| template["name"] == "default")?;
    default["template"].as_str()
}

/// Turns `{% generation %}` into a block that does nothing. It only marks what the model is trained on.
fn without_generation_tags(source: &str) -> String {
    let mut source = source.to_owned();
    for opening in ["{%", "{%-"] {
        source = source.replace(&format!("{opening} generation "), &format!("{opening} if true "));
        source = source.replace(&format!("{opening} endgeneration "), &format!("{opening} endif "));
    }
    source
}

fn raise_exception(message: String) -> Result<Value, Error> {
    Err(Error::new(ErrorKind::InvalidOperation, message))
}

/// Jinja's `tojson` without its escapes for HTML, which a model never saw in training.
fn to_json(value: &Value, indent: Option<Value>, options: Kwargs) -> Result<String, Error> {
    if options.get::<Option<bool>>("ensure_ascii")? == Some(true) {
        return Err(Error::new(ErrorKind::InvalidOperation, "tojson's ensure_ascii is not supported"));
    }
    let escaped = minijinja::filters::tojson(value, indent, options)?.to_string();
    let unescape = |part: &str| {
        let escapes = [(r"\u003c", "<"), (r"\u003e", ">"), (r"\u0026", "&"), (r"\u0027", "'")];
        escapes.iter().fold(part.to_owned(), |text, (escape, character)| text.replace(escape, character))
    };
    // What follows an escaped backslash is not an escape.
    let parts: Vec<_> = escaped.split(r"\\").map(unescape).collect();
    Ok(parts.join(r"\\"))
}
