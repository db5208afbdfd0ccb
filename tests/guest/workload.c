/* Something for perf to sample: a child process and a thread, with stacks that pass through the C library,
 * the kernel, a signal handler and generated code. Its argument says how many rounds each runs. */

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define N_NUMBERS 2000

static long n_rounds;

static int
compare_numbers (const void *a, const void *b)
{
  return *(const int *) a - *(const int *) b;
}

static void
sort_numbers (int seed)
{
  int numbers[N_NUMBERS];

  for (int i = 0; i < N_NUMBERS; i++)
    numbers[i] = (i * 7919 + seed) % N_NUMBERS;
  qsort (numbers, N_NUMBERS, sizeof *numbers, compare_numbers);
}

static void
spin (int signal_number)
{
  for (volatile int i = 0; i < 100000; i++)
    continue;
}

static void *
work (void *generated)
{
  for (int i = 0; i < n_rounds; i++)
    {
      sort_numbers (i);
      if (generated != NULL)
        ((void (*) (void)) generated) ();
      raise (SIGUSR1);
      usleep (100);
    }
  return NULL;
}

/* Counts down from 2^18 on x86-64, and says so in a perf map. */
static void *
generate (void)
{
  static const unsigned char code[] = { 0xb9, 0, 0, 4, 0, 0xff, 0xc9, 0x75, 0xfc, 0xc3 };
  void *page =
      mmap (NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char path[64];
  FILE *map;

  snprintf (path, sizeof path, "/tmp/perf-%d.map", getpid ());
  map = fopen (path, "w");
  if (page == MAP_FAILED || map == NULL)
    abort ();
  fprintf (map, "%lx %zx count_down\n", (unsigned long) page, sizeof code);
  fclose (map);
  return memcpy (page, code, sizeof code);
}

int
main (int argc, char **argv)
{
  pthread_t thread;

  n_rounds = argc > 1 ? strtol (argv[1], NULL, 10) : 1;
  signal (SIGUSR1, spin);
  if (fork () == 0)
    return work (NULL) != NULL;

  pthread_create (&thread, NULL, work, NULL);
  work (generate ());
  pthread_join (thread, NULL);
  wait (NULL);
  return 0;
}
