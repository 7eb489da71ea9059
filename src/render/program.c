#include "render/program.h"

static bool attach(GLuint program, GLenum stage, const char *source, char *log, GLsizei log_size) {
    if (!source) {
        return true;
    }
    GLuint shader = glCreateShader(stage);
    GLint compiled = GL_FALSE;
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log_size, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it lives on with the program */
    return compiled;
}

GLuint yd_program_link(const char *label, yd_program_desc sources, yd_error *error) {
    char log[512] = "";
    GLint linked = GL_FALSE;
    GLuint program = glCreateProgram();
    glObjectLabel(GL_PROGRAM, program, -1, label);
    if (attach(program, GL_VERTEX_SHADER, sources.vertex, log, sizeof log) &&
        attach(program, GL_FRAGMENT_SHADER, sources.fragment, log, sizeof log) &&
        attach(program, GL_COMPUTE_SHADER, sources.compute, log, sizeof log)) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        glGetProgramInfoLog(program, sizeof log, nullptr, log);
    }
    if (!linked) {
        glDeleteProgram(program);
        yd_error_set(error, "the graphics driver refused the %s shader: %s", label, log);
        return 0;
    }
    return program;
}
