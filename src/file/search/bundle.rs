//! Finding objects in offload bundles.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use super::binary::{Hit, HitKind};
use super::{Found, Search};
use crate::container::binary::{self, Room};
use crate::container::bundle::{self, Compressed, Member, UnpackCache, Wrapper};
use crate::container::{Location, Slot, View};
use crate::file::Format;
use crate::{Result, limits};

pub(super) const SIGNATURES: [&[u8]; 2] = [bundle::MAGIC, bundle::COMPRESSED_MAGIC];

/// What all the bundles of one file share.
pub(super) struct Shared {
    /// How many more bytes may be unpacked.
    unpacked: u64,
    cache: Arc<UnpackCache>,
}

impl Shared {
    pub fn for_file(size: usize) -> Self {
        Self { unpacked: limits::unpacked(size as u64), cache: UnpackCache::for_file(size) }
    }
}

/// A binary in which bundles are looked for.
pub(super) struct Bundles<'a> {
    view: View<'a>,
    location: &'a Location,
    areas: OnceCell<Vec<Area>>,
}

/// A stretch that holds nothing but bundles and padding.
struct Area {
    span: Range<usize>,
    /// Whether it is a file of bundles, and not the HIP section of a library or an object file.
    is_whole: bool,
}

impl<'a> Bundles<'a> {
    pub fn new(view: View<'a>, location: &'a Location) -> Self {
        Self { view, location, areas: OnceCell::new() }
    }

    fn area_around(&self, offset: usize) -> Option<&Area> {
        let areas = self.areas.get_or_init(|| {
            if bundle::starts(&self.view.head(32)) {
                return vec![Area { span: 0..self.view.size(), is_whole: true }];
            }
            // COFF cuts the name to eight letters.
            let is_hip = |name: &str| name.ends_with(".hip_fatbin") || name.ends_with(".hip_fat");
            let sections = binary::sections(self.view).into_iter().filter(|it| is_hip(&it.name));
            sections.map(|section| Area { span: section.span, is_whole: false }).collect()
        });
        let first = areas.partition_point(|area| area.span.end <= offset);
        areas.get(first).filter(|area| area.span.contains(&offset))
    }
}

impl Search<'_> {
    /// The bundle at `start`, unless its magic is there by chance, as it is in clang itself.
    pub(super) fn bundle(&mut self, outer: &mut Bundles<'_>, start: usize) -> Result<Option<Hit>> {
        let head = outer.view.after(start).head(32);
        let area = outer.area_around(start);
        let is_expected = area.is_some() || Wrapper::is_plausible(&head);
        if !bundle::starts(&head) {
            return Ok(None);
        }
        let earlier = std::mem::take(&mut self.results.found);
        let end = if head.starts_with(bundle::MAGIC) {
            let metered = self.budget.headers.meter(outer.view, start);
            let table = bundle::members(View::of(&metered), start, self.context.values.get_mut());
            table.and_then(|(members, end)| {
                self.members(outer.view, outer.location, members).map(|()| end)
            })
        } else {
            self.compressed(outer, start, area)
        };
        let mut members = std::mem::replace(&mut self.results.found, earlier);
        let is_in_usual_place = area.is_some_and(|area| area.is_whole || outer.is_elf())
            && outer.location.slots().is_empty();
        let depth = if head.starts_with(bundle::MAGIC) { 1 } else { 2 };
        for member in &mut members {
            let is_direct = member.location.slots().len() == depth;
            member.is_in_usual_place =
                is_in_usual_place && is_direct && member.format == Format::Amdhsa;
        }
        Ok(match end {
            Ok(end) => Some(Hit { span: start..end, kind: HitKind::Bundle(members) }),
            // A bundle that cannot be read is taken to hold what bundles almost always do.
            Err(error) if is_expected && self.formats.contains(&Format::Amdhsa) => {
                let span = start..area.map_or(outer.view.size(), |area| area.span.end);
                Some(Hit::object(Format::Amdhsa, span, Err(error.within("bundle"))))
            }
            Err(_) => None,
        })
    }

    /// Searches the compressed bundle at `start`, and says where it ends.
    fn compressed(
        &mut self,
        outer: &Bundles<'_>,
        start: usize,
        area: Option<&Area>,
    ) -> Result<usize> {
        let Shared { unpacked, cache, .. } = &mut self.bundles;
        let metered = self.budget.bodies.meter(outer.view, start);
        let (mut bundle, bytes) = Compressed::open(
            View::of(&metered),
            start,
            outer.location.slots().len(),
            unpacked,
            cache,
        )?;
        let end = bundle.span.end;
        if let Some(area) = area {
            let next = end + outer.view.slice(end..area.span.end).leading_zeros()?;
            let is_last = area.is_whole && !bundle::starts(&outer.view.after(next).head(32));
            bundle.limit = (!is_last).then_some(next);
        }
        let view = View::of(&bytes);
        let location = outer.location.join(Slot::Compressed(bundle.into()));
        let (members, _) = bundle::members(view, 0, self.context.values.get_mut())
            .map_err(|error| error.within("expanded"))?;
        self.members(view, &location, members).map(|()| end)
    }

    fn members(&mut self, view: View<'_>, location: &Location, members: Vec<Member>) -> Result<()> {
        for Member { id, span } in members.into_iter().filter(|member| !member.span.is_empty()) {
            let member = view.slice(span.clone());
            let location = location.join(Slot::Span { span, room: Room::Exact });
            match self.recognise(member) {
                Some(format) => {
                    let found =
                        Found::new(format, location, member.size(), self.summarise(format, member));
                    self.results.found.push(Found { name: Some(id), ..found });
                }
                None => self.in_binary(member, &location, Some(id))?,
            }
        }
        Ok(())
    }
}

impl Bundles<'_> {
    fn is_elf(&self) -> bool {
        *self.view.head(4) == object::elf::ELFMAG
    }
}
