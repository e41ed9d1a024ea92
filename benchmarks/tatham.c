/* Runs the solver of Simon Tatham's Rectangles on each game ID of standard input, as a rival for speed.py.
 *
 * His program has no such command, so this includes its source. In the folder of `apt-get source sgt-puzzles`:
 *
 *     cc -O2 -I. -o tatham PATH/TO/tatham.c nullfe.c malloc.c misc.c random.c -lm
 */
#include "rect.c"

/* The solver gives 1 if its deductions fix every rectangle. It does no search. */
static bool is_decided(const game_state *state) {
    int cells = state->w * state->h, clues = 0;
    struct numberdata *numbers = snewn(cells, struct numberdata);
    struct point *places = snewn(cells, struct point);
    for (int cell = 0; cell < cells; cell++) {
        if (state->grid[cell]) {
            places[clues] = (struct point){.x = cell % state->w, .y = cell / state->w};
            numbers[clues] = (struct numberdata){.area = state->grid[cell], .npoints = 1, .points = &places[clues]};
            clues++;
        }
    }
    bool decided = rect_solver(state->w, state->h, clues, numbers, state->hedge, state->vedge, NULL) == 1;
    sfree(numbers);
    sfree(places);
    return decided;
}

int main(void) {
    char *line = NULL;
    size_t room = 0;
    int decided = 0, undecided = 0;
    game_params *size = default_params();
    while (getline(&line, &room, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        decode_params(size, line);
        game_state *state = new_game(NULL, size, strchr(line, ':') + 1);
        if (is_decided(state))
            decided++;
        else
            undecided++;
        free_game(state);
    }
    printf("%d decided, %d undecided\n", decided, undecided);
    return 0;
}
