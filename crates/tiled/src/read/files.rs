//! Finds a file, and takes it from bytes to elements.

use std::path::{Component, Path, PathBuf};

use super::element::Element;
use super::{Reader, json, xml};
use crate::error::{Error, Result, brief};

/// The longest chain that Tiled can make: a map, a template, its tileset, and a template in a tile of that.
const MAX_CHAIN: usize = 4;

impl Reader<'_> {
    /// Hands `read` the root of a file, which must be of this `kind`, and names the file in any error.
    pub(super) fn file<T>(
        &mut self,
        path: &Path,
        kind: &str,
        read: impl FnOnce(&mut Self, &Element) -> Result<T>,
    ) -> Result<T> {
        self.open.push(path.into());
        let result = self.root(path, kind).and_then(|root| read(self, &root));
        self.open.pop();
        result.map_err(|error| Error(format!("cannot read {}: {error}", path.display())))
    }

    /// Returns the path of a file that the open one names. As in Tiled, `..` is resolved without asking the disk.
    pub(super) fn resolve(&self, name: &str) -> PathBuf {
        let folder = self.open.last().and_then(|path| path.parent()).unwrap_or(Path::new(""));
        let mut path = PathBuf::new();
        for part in folder.join(name.replace('\\', "/")).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
                part => path.push(part),
            }
        }
        path
    }

    fn root(&mut self, path: &Path, kind: &str) -> Result<Element> {
        if self.open.len() > MAX_CHAIN {
            return Err(Error("tilesets and templates name each other in a loop, or too deeply".into()));
        }
        let bytes = (self.files)(path).map_err(|error| Error(error.to_string()))?;
        self.bytes.spend(bytes.len() as u64)?;
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let parse = match text.trim_start().chars().next() {
            Some('<') => xml::parse,
            Some('{') => json::parse,
            Some(_) => return Err(Error(format!("it is not a Tiled {kind}, which is XML or a JSON object, in UTF-8"))),
            None => return Err(Error(format!("it is empty, and so not a Tiled {kind}"))),
        };
        if is_malformed {
            let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
            return Err(Error(format!("line {line} is not {} text; save the file as UTF-8", encoding.name())));
        }
        let root = parse(&text, kind)?;
        match root.name.as_str() {
            name if name == kind => Ok(root),
            name @ ("map" | "tileset" | "template" | "world") => {
                Err(Error(format!("it is not a Tiled {kind}, but a {name}")))
            }
            name => Err(Error(format!("it is not a Tiled {kind}: it starts with `{}`", brief(name)))),
        }
    }
}
