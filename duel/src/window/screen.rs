//! Puts the canvas on the screen: one texture and one draw call, as large as the window allows.

use graze2d::Vec2;
use miniquad::{
    Bindings, BufferLayout, BufferSource, BufferType, BufferUsage, PassAction, Pipeline,
    PipelineParams, RenderingBackend, ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc,
    UniformType, UniformsSource, VertexAttribute, VertexFormat, window,
};

use crate::draw::SIZE;

const VERTEX: &str = "#version 100
attribute vec2 corner;
varying highp vec2 place;
void main() {
    place = corner;
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}";

/// Blends only within one screen pixel of a texel's edge, which keeps the picture crisp at any scale.
const FRAGMENT: &str = "#version 100
precision highp float;
varying vec2 place;
uniform sampler2D canvas;
uniform vec3 size_and_scale;
void main() {
    vec2 texel = place * size_and_scale.xy;
    vec2 edge = floor(texel + 0.5);
    vec2 sharp = edge + clamp((texel - edge) * max(size_and_scale.z, 1.0), -0.5, 0.5);
    gl_FragColor = texture2D(canvas, sharp / size_and_scale.xy);
}";

pub struct Screen {
    gpu: Box<dyn RenderingBackend>,
    pipeline: Pipeline,
    bindings: Bindings,
}

impl Screen {
    pub fn new() -> Screen {
        let mut gpu = window::new_rendering_backend();
        let corners = BufferSource::slice(&[0.0f32, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]);
        let triangles = BufferSource::slice(&[0u16, 1, 2, 0, 2, 3]);
        let blank = vec![0; (SIZE[0] * SIZE[1] * 4) as usize];
        let bindings = Bindings {
            vertex_buffers: vec![gpu.new_buffer(
                BufferType::VertexBuffer,
                BufferUsage::Immutable,
                corners,
            )],
            index_buffer: gpu.new_buffer(
                BufferType::IndexBuffer,
                BufferUsage::Immutable,
                triangles,
            ),
            images: vec![gpu.new_texture_from_rgba8(SIZE[0] as u16, SIZE[1] as u16, &blank)],
        };
        let uniforms = UniformBlockLayout {
            uniforms: vec![UniformDesc::new("size_and_scale", UniformType::Float3)],
        };
        let meta = ShaderMeta { uniforms, images: vec!["canvas".to_owned()] };
        let shader =
            gpu.new_shader(ShaderSource::Glsl { vertex: VERTEX, fragment: FRAGMENT }, meta);
        let pipeline = gpu.new_pipeline(
            &[BufferLayout::default()],
            &[VertexAttribute::new("corner", VertexFormat::Float2)],
            shader.expect("the shaders are plain GLSL 100"),
            PipelineParams::default(),
        );
        Screen { gpu, pipeline, bindings }
    }

    pub fn show(&mut self, pixels: &[[u8; 4]]) {
        let (corner, scale) = placement();
        let [width, height] = SIZE.map(|side| side as f32);
        self.gpu.texture_update(self.bindings.images[0], pixels.as_flattened());
        self.gpu.begin_default_pass(PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        self.gpu.apply_pipeline(&self.pipeline);
        self.gpu.apply_viewport(
            corner.x as i32,
            corner.y as i32,
            (width * scale) as i32,
            (height * scale) as i32,
        );
        self.gpu.apply_bindings(&self.bindings);
        self.gpu.apply_uniforms(UniformsSource::table(&[width, height, scale]));
        self.gpu.draw(0, 6, 1);
        self.gpu.end_render_pass();
        self.gpu.commit_frame();
    }
}

/// The canvas's corner in the window, and its scale.
fn placement() -> (Vec2, f32) {
    let room = Vec2::from(window::screen_size());
    let canvas = Vec2::from(SIZE.map(|side| side as f32));
    let scale = (room.x / canvas.x).min(room.y / canvas.y);
    ((room - canvas * scale) * 0.5, scale)
}

/// The point of the canvas under a point of the window.
pub fn on_canvas(x: f32, y: f32) -> Vec2 {
    let (corner, scale) = placement();
    (Vec2::new(x, y) - corner) * scale.recip()
}
