//! Fills the holes of the skeleton with forms, and theirs in turn. `forms.txt` explains the notation.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Random, Style};

/// A line of `forms.txt`.
struct Line {
    is_leaf: bool,
    needs: Vec<&'static str>,
    forms: Vec<&'static str>,
}

static KINDS: LazyLock<FxHashMap<&str, Vec<Line>>> = LazyLock::new(|| {
    let (mut kinds, mut kind) = (FxHashMap::<_, Vec<_>>::default(), "");
    for line in include_str!("forms.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((tags, forms)) = line.split_once('|') else {
            kind = line.trim_matches(['[', ']']);
            continue;
        };
        let (leaf, needs): (Vec<_>, _) = tags.split_whitespace().partition(|&tag| tag == "leaf");
        let forms = forms.split('|').map(str::trim).collect();
        kinds.entry(kind).or_default().push(Line { is_leaf: !leaf.is_empty(), needs, forms });
    }
    kinds
});

/// Where a hole stands.
#[derive(Clone)]
struct Context {
    depth: usize,
    tags: Vec<&'static str>,
}

pub struct Writer<'r> {
    random: &'r mut Random,
    style: Style,
    /// The tags that hold all through this case.
    tags: Vec<&'static str>,
    /// How many more forms with chance this line of the skeleton may have.
    draws_left: usize,
}

impl<'r> Writer<'r> {
    pub fn new(random: &'r mut Random, style: Style) -> Self {
        let mut tags = vec![match style {
            Style::Short => "short",
            Style::Long => "long",
            Style::Wild => "wild",
            Style::Played => "played",
        }];
        // An error hides all that would have come after it, so most cases avoid them.
        tags.extend(random.one_in(3).then_some("risk"));
        tags.push(if random.one_in(2) { "traits" } else { "no_traits" });
        Self { random, style, tags, draws_left: 0 }
    }

    /// It has just these tags.
    pub fn with_tags(random: &'r mut Random, tags: &[&'static str]) -> Self {
        Self { random, style: Style::Long, tags: tags.to_vec(), draws_left: 0 }
    }

    pub fn rules(&mut self) -> String {
        let traits = if self.tags.contains(&"traits") { include_str!("traits.txt") } else { "" };
        self.write(include_str!("skeleton.txt")) + &self.write(traits)
    }

    pub fn write(&mut self, skeleton: &'static str) -> String {
        let (mut text, mut context) = (String::new(), self.context("0"));
        for line in skeleton.lines() {
            if let Some(heading) = line.trim().strip_prefix("#!") {
                context = self.context(heading);
                continue;
            }
            self.draws_left = match self.style {
                Style::Short => self.random.below(2),
                Style::Played => usize::from(self.random.one_in(6)),
                Style::Long => 0,
                Style::Wild => usize::MAX,
            };
            text += &(self.fill(line, &context) + "\n");
        }
        text
    }

    pub fn measure(&mut self) -> String {
        let context = self.context("2 state measure weigh");
        let form = if self.random.one_in(3) { "@measure given @bool" } else { "@measure" };
        self.fill(form, &context)
    }

    fn context(&self, heading: &'static str) -> Context {
        let mut words = heading.split_whitespace();
        let depth: usize = words.next().unwrap().parse().unwrap();
        let deeper = usize::from(depth > 2 && matches!(self.style, Style::Long | Style::Wild));
        Context { depth: depth + deeper, tags: words.chain(self.tags.iter().copied()).collect() }
    }

    fn fill(&mut self, form: &'static str, context: &Context) -> String {
        let mut parts = form.split('@');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let end = part.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(part.len());
            let (kind, rest) = part.split_at(end);
            let (changes, rest) = rest.strip_prefix('<').and_then(|rest| rest.split_once('>')).unwrap_or(("", rest));
            let mut inner = context.clone();
            for change in changes.split_whitespace() {
                match change.strip_prefix('-') {
                    Some(tag) => inner.tags.retain(|&held| held != tag),
                    None => inner.tags.push(change),
                }
            }
            text += &(self.hole(kind, inner) + rest);
        }
        text
    }

    fn hole(&mut self, kind: &str, context: Context) -> String {
        let holds = |tag: &&str| context.tags.contains(tag) && (*tag != "chance" || self.draws_left > 0);
        let fits = |line: &&Line| (line.is_leaf || context.depth > 0) && line.needs.iter().all(holds);
        let lines: Vec<&Line> = KINDS[kind].iter().filter(fits).collect();
        assert!(!lines.is_empty(), "no form of `{kind}` fits {:?}", context.tags);
        let line = self.random.pick(&lines);
        self.draws_left -= usize::from(line.needs.contains(&"chance"));
        let form = self.random.pick(&line.forms);
        self.fill(form, &Context { depth: context.depth - usize::from(!line.is_leaf), ..context })
    }
}
