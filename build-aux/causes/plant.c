/* Runs a loop of marker slices, and makes one of them slow in a known way. It needs root and two CPUs, and
 * is for a throw-away guest: see record.sh. */

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define N_ROUNDS 20
#define SLOW_ROUND 12
#define DELAY_MS 80
#define CHAIN_LENGTH 4
#define MIB ((size_t) 1 << 20)

typedef struct
{
  const char *name;
  int cpu, priority;   /* of SCHED_FIFO, or 0 */
  void (*work) (void); /* done each time that it is asked */
  sem_t asked;
} Helper;

static pthread_mutex_t lock;
static sem_t is_held;
static int pipes[CHAIN_LENGTH + 1][2], answers[CHAIN_LENGTH + 1][2];

static void
require (int holds, const char *what)
{
  if (holds)
    return;
  perror (what);
  exit (1);
}

static double
read_ms (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

/* Reading the clock may be a system call, so it is done seldom. */
static void
spin (double ms)
{
  for (double end = read_ms (CLOCK_MONOTONIC) + ms; read_ms (CLOCK_MONOTONIC) < end;)
    for (volatile int i = 0; i < 50000; i++)
      continue;
}

static void
nap (long ms)
{
  nanosleep (&(struct timespec){ ms / 1000, ms % 1000 * 1000000 }, NULL);
}

static void
become (const char *name, int cpu, int priority)
{
  cpu_set_t cpus;

  CPU_ZERO (&cpus);
  CPU_SET (cpu, &cpus);
  pthread_setname_np (pthread_self (), name);
  require (sched_setaffinity (0, sizeof cpus, &cpus) == 0, "affinity");
  require (sched_setscheduler (0, priority > 0 ? SCHED_FIFO : SCHED_OTHER, &(struct sched_param){ priority })
               == 0,
           "policy");
}

static void *
serve (void *data)
{
  Helper *helper = data;

  become (helper->name, helper->cpu, helper->priority);
  while (sem_wait (&helper->asked) == 0)
    helper->work ();
  return NULL;
}

static void
start_thread (void *(*run) (void *), void *data)
{
  pthread_t thread;

  require (pthread_create (&thread, NULL, run, data) == 0, "thread");
}

static void
hog (void)
{
  spin (DELAY_MS);
}

static void
hog_long (void)
{
  spin (2100);
}

static void
hold (void)
{
  pthread_mutex_lock (&lock);
  sem_post (&is_held);
  spin (DELAY_MS / 2.0);
  pthread_mutex_unlock (&lock);
}

static void
map (size_t size, int flags)
{
  char *memory = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);

  require (memory != MAP_FAILED, "mmap");
  for (size_t i = 0; i < size && flags == 0; i += 4096)
    memory[i] = 1;
}

static void
populate (void)
{
  map (48 * MIB, MAP_POPULATE);
}

static void
call (long link)
{
  char byte = 0;

  require (write (pipes[link][1], &byte, 1) == 1 && read (answers[link][0], &byte, 1) == 1, "pipe");
}

static void *
relay (void *data)
{
  long link = *(const long *) data;
  char name[16], byte;

  snprintf (name, sizeof name, "stage-%ld", link);
  become (name, (int) (link % 2), 0);
  while (read (pipes[link][0], &byte, 1) == 1)
    {
      if (link < CHAIN_LENGTH)
        call (link + 1);
      else
        spin (DELAY_MS);
      require (write (answers[link][1], &byte, 1) == 1, "pipe");
    }
  return NULL;
}

static Helper holder = { "holder", 1, 10, hold }, middle = { "middle", 1, 50, hog };
static Helper neighbour = { "neighbour", 0, 50, hog }, mapper = { "mapper", 1, 0, populate };
static Helper spender = { "spender", 1, 0, hog };
static Helper near_holder = { "holder", 0, 10, hold };
static Helper rt_spender = { "rt-spender", 0, 40, hog_long }, starved = { "starved", 0, 0, hog_long };

static void
contend (Helper *low, Helper *between)
{
  sem_post (&low->asked);
  sem_wait (&is_held);
  sem_post (&between->asked);
  pthread_mutex_lock (&lock);
  pthread_mutex_unlock (&lock);
}

static void
contend_afar (void)
{
  contend (&holder, &middle);
}

/* On one CPU, as the kernel spins for an owner that runs on another. */
static void
contend_near (void)
{
  contend (&near_holder, &neighbour);
}

static void
call_chain (void)
{
  call (1);
}

static void
share_quota (void)
{
  sem_post (&spender.asked);
  for (int i = 0; i < 12; i++)
    {
      nap (1);
      spin (2);
    }
}

static void
share_budget (void)
{
  sem_post (&starved.asked);
  sem_post (&rt_spender.asked);
}

static void
read_disk (void)
{
  static _Alignas(4096) char block[4096];
  int disk = open ("/dev/slow", O_RDONLY | O_DIRECT);

  require (disk >= 0 && pread (disk, block, sizeof block, 100 * sizeof block) > 0, "disk");
}

static void
fault (void)
{
  map (12 * MIB, 0);
}

static void
be_preempted (void)
{
  sem_post (&neighbour.asked);
}

static void
want_mmap_lock (void)
{
  sem_post (&mapper.asked);
  nap (3);
  map (4096, 0);
}

static void
nap_briefly (void)
{
  nap (5);
}

/* The neighbour takes the CPU while the timer is pending. */
static void
ask_neighbour_soon (void)
{
  nap (1);
  sem_post (&neighbour.asked);
}

static Helper asker = { "asker", 1, 20, ask_neighbour_soon };

static void
oversleep (void)
{
  sem_post (&asker.asked);
}

static const struct
{
  const char *name;
  int priority;
  void (*plant) (void);
  Helper *helpers[2];
  void (*each_round) (void);
  int n_more_rounds;
} cases[] = {
  { "inversion", 80, contend_afar, { &holder, &middle } },
  { "inheritance", 80, contend_near, { &near_holder, &neighbour } },
  { "chain", 0, call_chain },
  { "quota", 0, share_quota, { &spender } },
  { "budget", 60, share_budget, { &rt_spender, &starved }, nap_briefly, 330 },
  { "disk", 0, read_disk },
  { "faults", 0, fault },
  { "preemption", 0, be_preempted, { &neighbour } },
  { "mapping", 60, want_mmap_lock, { &mapper } },
  { "oversleep", 0, oversleep, { &neighbour, &asker }, nap_briefly },
};

static void
prepare (const char *name, Helper *const *helpers)
{
  static long links[CHAIN_LENGTH + 1];
  pthread_mutexattr_t attributes;

  pthread_mutexattr_init (&attributes);
  if (strcmp (name, "inheritance") == 0)
    pthread_mutexattr_setprotocol (&attributes, PTHREAD_PRIO_INHERIT);
  pthread_mutex_init (&lock, &attributes);
  sem_init (&is_held, 0, 0);

  for (int i = 0; i < 2 && helpers[i] != NULL; i++)
    {
      sem_init (&helpers[i]->asked, 0, 0);
      start_thread (serve, helpers[i]);
    }
  for (long link = 1; link <= CHAIN_LENGTH && strcmp (name, "chain") == 0; link++)
    {
      require (pipe (pipes[link]) == 0 && pipe (answers[link]) == 0, "pipe");
      links[link] = link;
      start_thread (relay, &links[link]);
    }
}

int
main (int argc, char **argv)
{
  int markers = open ("/sys/kernel/tracing/trace_marker", O_WRONLY);
  size_t index = 0;

  while (argc == 2 && index < sizeof cases / sizeof *cases && strcmp (cases[index].name, argv[1]) != 0)
    index++;
  require (argc == 2 && index < sizeof cases / sizeof *cases && markers >= 0, "usage: plant CASE");

  prepare (argv[1], cases[index].helpers);
  become (argv[1], 0, cases[index].priority);
  nap (250);

  for (int round = 0; round < N_ROUNDS + cases[index].n_more_rounds; round++)
    {
      dprintf (markers, "B|%d|%s %d", getpid (), argv[1], round);
      if (round == SLOW_ROUND)
        cases[index].plant ();
      if (cases[index].each_round != NULL)
        cases[index].each_round ();
      spin (0.5);
      dprintf (markers, "E");
      if (cases[index].each_round == NULL)
        nap (8);
    }
  return 0;
}
