//! Rewrites the marked regions of a Markdown page, and the chart beside it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::comparison::{each_library, ratios, verdict};
use super::{Results, Table, chart, machine};
use crate::studies::{STUDIES, Study};

/// The regions that are not a study's.
const REGIONS: [&str; 4] = ["results", "plain-shapes", "verdict", "peers"];

/// A page with regions for the workloads' figures, and for any of the studies.
pub struct Page {
    path: PathBuf,
    studies: Vec<&'static str>,
}

impl Page {
    /// Checks the page now, so that a fault in it does not waste a run.
    pub fn open(path: &Path) -> Result<Self, String> {
        let text =
            fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))?;
        let names = STUDIES.iter().map(|study| study.name);
        let studies = names.filter(|name| text.contains(&marker(name))).collect();
        let page = Self { path: path.into(), studies };
        page.filled(REGIONS.iter().chain(&page.studies).map(|&name| (name, String::new())))?;
        Ok(page)
    }

    pub fn shows(&self, study: &Study) -> bool {
        self.studies.contains(&study.name)
    }

    pub fn rewrite(&self, results: &Results, findings: &[(&Study, Table)]) -> Result<(), String> {
        let chart = self.path.with_extension("svg");
        let picture = chart.file_name().map(OsStr::to_string_lossy).unwrap_or_default();
        let fitted = format!(
            "{}\n![The ratios of both tables](<{picture}>)\n\n{}",
            ratios(results, true).markdown(),
            machine::describe(),
        );
        let (plain, peers) = (ratios(results, false).markdown(), each_library(results).markdown());
        let regions = REGIONS.into_iter().zip([fitted, plain, verdict(results), peers]);
        let studies = findings.iter().map(|(study, table)| (study.name, table.markdown()));
        let text = self.filled(regions.chain(studies))?;
        replace_file(&chart, &chart::draw(results))?;
        replace_file(&self.path, &text)
    }

    fn filled<'a>(
        &self,
        regions: impl Iterator<Item = (&'a str, String)>,
    ) -> Result<String, String> {
        let path = self.path.display();
        let mut text =
            fs::read_to_string(&self.path).map_err(|cause| format!("{path}: {cause}"))?;
        for (name, content) in regions {
            fill(&mut text, name, &content).map_err(|cause| format!("{path}: {cause}"))?;
        }
        Ok(text)
    }
}

fn marker(name: &str) -> String {
    format!("<!-- bench: {name} -->")
}

fn fill(text: &mut String, name: &str, content: &str) -> Result<(), String> {
    let (open, close) = (marker(name), "<!-- end -->");
    let start =
        text.find(&open).ok_or_else(|| format!("the marker {open} is missing"))? + open.len();
    let next_marker = text[start..].find("<!--").map(|length| start + length);
    let end = next_marker.filter(|&end| text[end..].starts_with(close));
    let end = end.ok_or_else(|| format!("{open} has no {close}"))?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    text.replace_range(start..end, &format!("\n\n{content}\n").replace('\n', newline));
    Ok(())
}

/// Writes beside the file and renames, so that a failure leaves the old one whole.
fn replace_file(path: &Path, content: &str) -> Result<(), String> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    fs::write(&draft, content).and_then(|()| fs::rename(&draft, path)).map_err(|cause| {
        let _ = fs::remove_file(&draft);
        format!("{}: {cause}", path.display())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::tests::results;

    #[test]
    fn the_manual_is_rewritten_only_within_its_regions() {
        let manual = include_str!("../../../docs/performance.md");
        let path = std::env::temp_dir().join(format!("graze2d-bench-{}.md", std::process::id()));
        fs::write(&path, manual).unwrap();
        let page = Page::open(&path).unwrap();
        page.rewrite(&results(6.0), &[]).unwrap();
        page.rewrite(&results(1.0), &[]).unwrap();
        let [text, chart] = [path.clone(), path.with_extension("svg")].map(|path| {
            let text = fs::read_to_string(&path).unwrap();
            fs::remove_file(path).unwrap();
            text
        });

        assert!(
            text.contains("| `swarm` | 100k equal circles, all pairs | 1.00 | 3.00× | geo |  |")
        );
        assert!(!text.contains("faster on `swarm`") && chart.contains(">3.00×<"));
        let shown = Vec::from_iter(STUDIES.iter().filter(|it| page.shows(it)).map(|it| it.name));
        assert!(shown.contains(&"memory") && !shown.contains(&"cliffs"), "{shown:?}");
        let prose = |mut text: String| {
            REGIONS.iter().for_each(|name| fill(&mut text, name, "").unwrap());
            text
        };
        assert_eq!(prose(text), prose(manual.into()));
    }

    #[test]
    fn an_unclosed_region_does_not_swallow_the_prose_after_it() {
        let mut text = "<!-- bench: a --> prose <!-- bench: b --><!-- end -->".to_owned();
        assert_eq!(fill(&mut text, "a", ""), Err("<!-- bench: a --> has no <!-- end -->".into()));
    }
}
