//! Writes a shader's includes into its text, so that it needs no other file.

use std::collections::BTreeSet;

#[derive(Clone, Debug, Hash, PartialEq, thiserror::Error)]
#[error("the include {0} can't be loaded. Restore that file")]
pub struct MissingInclude(pub String);

/// `folder` is where relative includes start. `read` gives the text at a path.
pub fn inline(
    code: &str,
    folder: &str,
    read: &dyn Fn(&str) -> Option<String>,
) -> Result<String, MissingInclude> {
    let mut inliner = Inliner { read, text: String::new(), included: BTreeSet::new() };
    inliner.add(code, folder, None).map(|()| inliner.text)
}

struct Inliner<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    text: String,
    /// The files that are sure to have been read by here. The engine reads each only once.
    included: BTreeSet<String>,
}

impl Inliner<'_> {
    /// `guard` is the line of an include's own guard, which is no real condition.
    fn add(
        &mut self,
        code: &str,
        folder: &str,
        guard: Option<usize>,
    ) -> Result<(), MissingInclude> {
        // For each open condition, what was included before it.
        let mut branches: Vec<Option<BTreeSet<String>>> = Vec::new();
        let mut is_comment = false;
        for (number, line) in code.lines().enumerate() {
            let directive = directive(line).filter(|_| !is_comment);
            is_comment = ends_in_comment(line, is_comment);
            match directive {
                Some(("include", rest)) => {
                    let name = rest.split('"').nth(1).unwrap_or(rest);
                    self.include(resolve(folder, name))?;
                    continue;
                }
                Some(("if" | "ifdef" | "ifndef", _)) => {
                    branches.push((Some(number) != guard).then(|| self.included.clone()));
                }
                Some((word @ ("else" | "elif" | "endif"), _)) => {
                    if let Some(Some(before)) = branches.last() {
                        self.included = before.clone();
                    }
                    branches.pop_if(|_| word == "endif");
                }
                _ => {}
            }
            self.text.extend([line, "\n"]);
        }
        Ok(())
    }

    fn include(&mut self, path: String) -> Result<(), MissingInclude> {
        if self.included.insert(path.clone()) {
            let code = (self.read)(&path).ok_or_else(|| MissingInclude(path.clone()))?;
            let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
            self.add(&code, folder, guard_of(&code))?;
        }
        Ok(())
    }
}

/// Its word, and the rest of the line.
fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    let (word, rest) =
        rest.split_at(rest.find(|letter: char| !letter.is_alphabetic()).unwrap_or(rest.len()));
    Some((word, rest.trim()))
}

fn guard_of(code: &str) -> Option<usize> {
    let mut directives =
        (0..).zip(code.lines()).filter_map(|(at, line)| Some((at, directive(line)?)));
    match (directives.next()?, directives.next()?) {
        ((at, ("ifndef", asked)), (_, ("define", defined))) if asked == defined => Some(at),
        _ => None,
    }
}

fn ends_in_comment(mut line: &str, mut is_comment: bool) -> bool {
    while let Some((before, after)) = line.split_once(if is_comment { "*/" } else { "/*" }) {
        if !is_comment && before.contains("//") {
            break;
        }
        (line, is_comment) = (after, !is_comment);
    }
    is_comment
}

fn resolve(folder: &str, name: &str) -> String {
    let path = if name.contains("://") { name.into() } else { format!("{folder}/{name}") };
    let (scheme, rest) = path.split_once("://").unwrap_or(("res", &path));
    let mut steps = Vec::new();
    for step in rest.split('/').filter(|step| !matches!(*step, "" | ".")) {
        match step {
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    format!("{scheme}://{}", steps.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inlined(code: &str) -> Result<String, MissingInclude> {
        inline(code, "res://game", &|path| {
            Some(String::from(match path {
                "res://game/a.inc" => "#ifndef A\n#define A\n#include \"../lib/b.inc\"\na\n#endif",
                "res://lib/b.inc" => "b\n#include \"./b.inc\"",
                _ => return None,
            }))
        })
    }

    #[test]
    fn each_file_comes_once_by_whatever_path() {
        let text = inlined("#include \"a.inc\"\n # include \"res://lib/b.inc\"\nmain");
        assert_eq!(text.unwrap(), "#ifndef A\n#define A\nb\na\n#endif\nmain\n");
    }

    #[test]
    fn each_branch_gets_its_own_copy() {
        let include = "#include \"res://lib/b.inc\"";
        let text = inlined(&format!("#ifdef X\n{include}\n{include}\n#else\n{include}\n#endif"));
        assert_eq!(text.unwrap(), "#ifdef X\nb\n#else\nb\n#endif\n");
    }

    #[test]
    fn a_missing_file_is_named_unless_it_is_in_a_comment() {
        assert_eq!(inlined("#include \"c.inc\""), Err(MissingInclude("res://game/c.inc".into())));
        assert!(inlined("/* off\n#include \"c.inc\"\n*/").is_ok());
        assert!(inlined("// /*\n#include \"c.inc\"").is_err());
    }
}
