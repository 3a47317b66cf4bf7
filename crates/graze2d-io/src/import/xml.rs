//! What the XML readers share: decoding, parsing, and typed attributes whose errors give the line.

use std::borrow::Cow;
use std::fmt::Display;

use roxmltree::{Document, Node, ParsingOptions};

use crate::{Error, Result};

/// Decodes XML or JSON: UTF-8, or what a byte order mark or an XML declaration states.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    graze2d_files::decode_declared(bytes).map_err(Error::new)
}

pub(crate) fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    // Old Tiled files have a DOCTYPE, but no editor defines entities, which can expand hugely.
    if text.contains("<!ENTITY") {
        return Err(Error::new("XML that defines entities is not read"));
    }
    let trimmed = text.trim_start();
    let text = if trimmed.starts_with("<?xml") { trimmed } else { text };
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|cause| Error::new(cause).at("bad XML"))
}

pub(crate) fn children<'a, 'text>(
    node: Node<'a, 'text>,
    tag: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

pub(crate) fn error(node: Node, cause: impl Display) -> Error {
    let line = node.document().text_pos_at(node.range().start).row;
    Error::new(cause).at(format!("line {line}: <{}>", node.tag_name().name()))
}

/// What an attribute can be read as.
pub(crate) trait Attribute: Sized {
    const EXPECTED: &str;
    fn parse(text: &str) -> Option<Self>;
}

impl Attribute for String {
    const EXPECTED: &str = "text";
    fn parse(text: &str) -> Option<Self> {
        Some(text.into())
    }
}

impl Attribute for f64 {
    const EXPECTED: &str = "a number";
    fn parse(text: &str) -> Option<Self> {
        text.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }
}

impl Attribute for i32 {
    const EXPECTED: &str = "a whole number";
    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).and_then(|real| (f64::from(real as i32) == real).then_some(real as i32))
    }
}

impl Attribute for u32 {
    const EXPECTED: &str = "a whole number from 0 up";
    fn parse(text: &str) -> Option<Self> {
        f64::parse(text).and_then(|real| (f64::from(real as u32) == real).then_some(real as u32))
    }
}

impl Attribute for bool {
    const EXPECTED: &str = "true or false";
    fn parse(text: &str) -> Option<Self> {
        match text.trim().to_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }
}

pub(crate) fn optional<T: Attribute>(node: Node, name: &str) -> Result<Option<T>> {
    let refuse = |text| error(node, format!("`{name}` must be {}, not {text:?}", T::EXPECTED));
    node.attribute(name).map(|text| T::parse(text).ok_or_else(|| refuse(text))).transpose()
}

pub(crate) fn required<T: Attribute>(node: Node, name: &str) -> Result<T> {
    optional(node, name)?.ok_or_else(|| error(node, format!("`{name}` is missing")))
}

pub(crate) fn or_default<T: Attribute + Default>(node: Node, name: &str) -> Result<T> {
    Ok(optional(node, name)?.unwrap_or_default())
}
