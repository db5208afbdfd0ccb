/* Asks the user for files. GTK 4.8's way to do so was deprecated in 4.10, so it is kept
 * in this one place. Nothing follows if the user cancels, or @widget leaves its window. */

#pragma once

#include <gtk/gtk.h>

/* @files is a borrowed list of GFile, and is not empty. */
typedef void (*ThrFilesFunc) (GtkWidget *widget, const GSList *files);
typedef void (*ThrSavePathFunc) (GtkWidget *widget, const char *path);

void thr_choose_files (GtkWidget *widget, const char *title, ThrFilesFunc chosen);
void thr_choose_folders (GtkWidget *widget, const char *title, ThrFilesFunc chosen);

/* Activates @action, a static string, with the URI of one file. */
void thr_choose_file_for_action (GtkWidget *widget, const char *title, const char *action);

/* The path of @file. Fails, with a message for the user, unless it is local. */
char *thr_file_get_local_path (GFile *file, GError **error);
char *thr_uri_get_local_path (const char *uri, GError **error);

/* @name is the one suggested. */
void thr_choose_save_path (GtkWidget *widget, const char *title, const char *name, ThrSavePathFunc chosen);

/* The choosers of @widget's window and its dialogs start in the folder of @file, or of a file
 * that is chosen later. */
void thr_file_chooser_start_beside (GtkWidget *widget, GFile *file);
