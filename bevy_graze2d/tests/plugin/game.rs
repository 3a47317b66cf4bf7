//! What the tests share.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemState;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy_graze2d::prelude::*;
use std::cell::RefCell;
use std::time::{Duration, Instant};

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

/// A begin (true) or an end, with its two entities in the order of their indices.
pub type Report = (bool, [Entity; 2]);

impl Game {
    pub fn new() -> Self {
        Self::with(App::new(), Graze2dPlugin::default())
    }

    pub fn with(mut app: App, plugin: Graze2dPlugin) -> Self {
        app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default(), plugin));
        app.init_asset::<Image>().init_asset::<TextureAtlasLayout>();
        // On this thread, where its warnings are collected.
        app.edit_schedule(PostUpdate, |schedule| {
            schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
        });
        log::set_logger(&Warnings).ok();
        log::set_max_level(log::LevelFilter::Warn);
        app.finish();
        Self(app)
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn collider(&mut self, entity: Entity) -> Mut<'_, Collider> {
        self.world_mut().get_mut(entity).unwrap()
    }

    /// Runs a frame, and returns its begins and then its ends.
    pub fn step(&mut self) -> Vec<Report> {
        self.update();
        let begins =
            self.drain::<CollisionBegin>().into_iter().map(|it| began(it.entity, it.other));
        begins
            .chain(self.drain::<CollisionEnd>().iter().map(|it| ended(it.entity, it.other)))
            .collect()
    }

    pub fn drain<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    /// Runs frames while assets load.
    pub fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(1));
            self.update();
        }
    }

    /// Runs frames until every collider has its final shape.
    pub fn settle(&mut self) {
        self.update();
        self.until(|game| colliders_ready(game.world()));
    }

    pub fn ask<T>(&mut self, ask: impl FnOnce(&mut Collisions) -> T) -> T {
        let mut state = SystemState::<Collisions>::new(self.world_mut());
        ask(&mut state.get_mut(self.world_mut()).unwrap())
    }

    pub fn is_solid(&mut self, point: impl Into<Vec2>) -> bool {
        self.ask(|it| it.at_point(point.into(), Filter::ALL).unwrap().count() > 0)
    }
}

pub fn began(a: Entity, b: Entity) -> Report {
    (true, if a.index() < b.index() { [a, b] } else { [b, a] })
}

pub fn ended(a: Entity, b: Entity) -> Report {
    (false, began(a, b).1)
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn collider<const N: usize>(parts: [Part; N]) -> Collider {
    Collider::new(&Shape::new(parts).unwrap())
}

pub fn ball(radius: f32) -> Collider {
    collider([Part::circle([0.0, 0.0], radius)])
}

pub fn block(half_width: f32, half_height: f32) -> Collider {
    collider([Part::rect([-half_width, -half_height], [half_width, half_height])])
}

#[derive(Component)]
pub struct Walker(pub Vec2);

pub fn walk(mut collisions: Collisions, mut walkers: Query<(Entity, &mut Transform, &Walker)>) {
    for (entity, mut transform, Walker(by)) in &mut walkers {
        let slide = Slide::new(*by).with_up(Vec2::Y);
        collisions.slide(entity, &mut transform, slide, &mut Slid::new()).unwrap();
    }
}

pub fn walking() -> Game {
    let mut game = Game::new();
    game.add_systems(PostUpdate, walk.in_set(CollisionSystems::Query));
    game
}

pub fn position(game: &Game, entity: Entity) -> Vec2 {
    game.world().get::<Transform>(entity).unwrap().translation.xy()
}

/// An image that is opaque at each `#`.
pub fn image(rows: &[&str]) -> Image {
    let png = include_bytes!("../../assets/ship.png");
    let (kind, formats) = (ImageType::Extension("png"), CompressedImageFormats::NONE);
    let usage = RenderAssetUsages::default();
    let mut image =
        Image::from_buffer(png, kind, formats, true, ImageSampler::Default, usage).unwrap();
    let size = &mut image.texture_descriptor.size;
    (size.width, size.height) = (rows[0].len() as u32, rows.len() as u32);
    image.data = Some(
        rows.concat().bytes().flat_map(|pixel| [if pixel == b'#' { 255 } else { 0 }; 4]).collect(),
    );
    image
}

thread_local!(static WARNINGS: RefCell<Vec<String>> = RefCell::default());

/// The plugin's warnings on this thread since the last call.
pub fn warnings() -> Vec<String> {
    WARNINGS.take()
}

struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("bevy_graze2d")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            WARNINGS.with_borrow_mut(|all| all.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}
