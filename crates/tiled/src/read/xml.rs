//! XML as elements.

use roxmltree::{Document, Node, ParsingOptions};

use super::element::{Element, Place};
use crate::error::{Error, Result, brief};
use crate::limits::MAX_DEPTH;

pub fn parse(text: &str, kind: &str) -> Result<Element> {
    // A blank line before the declaration is not XML, but is a common slip. It goes after, so that lines keep count.
    let body = text.trim_start();
    let moved;
    let text = match body.split_once("?>") {
        Some((declaration, rest)) if body.len() < text.len() && body.starts_with("<?") => {
            moved = [declaration, "?>", &text[..text.len() - body.len()], rest].concat();
            &moved
        }
        _ => text,
    };
    // Old maps name a DTD. None declares entities, which could expand to the square of the file's size.
    let options = ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        Error(match error {
            roxmltree::Error::DtdDetected => format!("it is not a Tiled {kind}: it declares XML entities"),
            _ if !text.contains(&format!("<{kind}")) => {
                format!("it is not a Tiled {kind}: it has no <{kind}>, or is not in UTF-8")
            }
            _ => format!("it is not valid XML: {}", brief(&error.to_string())),
        })
    })?;
    Lines { text, position: 0, line: 1 }.element(document.root_element(), 1)
}

/// Counts lines on from the last element, where the parser would count from the start for each.
struct Lines<'a> {
    text: &'a str,
    position: usize,
    line: usize,
}

impl Lines<'_> {
    fn element(&mut self, node: Node<'_, '_>, depth: usize) -> Result<Element> {
        let start = node.range().start;
        self.line += self.text[self.position..start].matches('\n').count();
        self.position = start;

        let mut element = Element::new(node.tag_name().name(), Place::Line(self.line));
        if depth > MAX_DEPTH {
            return Err(element.error(format!("elements are nested more than {MAX_DEPTH} deep")));
        }
        element.attributes = node.attributes().map(|pair| (pair.name().into(), pair.value().into())).collect();
        for child in node.children() {
            if child.is_element() {
                element.children.push(self.element(child, depth + 1)?);
            } else if child.is_text() {
                element.text.extend(child.text());
            }
        }
        Ok(element)
    }
}
